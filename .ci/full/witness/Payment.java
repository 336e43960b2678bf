import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/**
 * A source record. All of it follows from its partition and its place there, so nothing has to be
 * remembered of what was sent. One that is sent only to be aborted has a negative place.
 */
record Payment(int part, int seq) {
  static final int MOST_PARTITIONS = 8;
  static final int ACCOUNTS_IN_PARTITION = 23;

  enum Fate {
    OUT,
    FILTERED,
    REJECTED
  }

  /** Editions differ only in their description, which is enough to give each an id. */
  static String schema(int edition) {
    return """
        {"type":"record","name":"Payment","doc":"edition %d","fields":[
        {"name":"part","type":"long"},{"name":"seq","type":"long"},{"name":"account","type":"long"},
        {"name":"kind","type":"string"},{"name":"amount","type":"string"}]}"""
        .formatted(edition);
  }

  Fate fate() {
    return seq % 10 == 3 ? Fate.FILTERED : seq % 1000 == 7 ? Fate.REJECTED : Fate.OUT;
  }

  int account() {
    return part * ACCOUNTS_IN_PARTITION + Math.abs(seq) % ACCOUNTS_IN_PARTITION;
  }

  long amount() {
    return (Math.abs(seq) * 31L + part) % 997;
  }

  String name() {
    return part + "/" + seq;
  }

  static Payment ofName(String name) {
    String[] halves = name.split("/");
    return new Payment(Integer.parseInt(halves[0]), Integer.parseInt(halves[1]));
  }

  byte[] encode(int schemaId) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array());
    BinaryEncoder avro = EncoderFactory.get().directBinaryEncoder(bytes, null);
    avro.writeLong(part);
    avro.writeLong(seq);
    avro.writeLong(account());
    avro.writeString(fate() == Fate.FILTERED ? "test" : "sale");
    avro.writeString(fate() == Fate.REJECTED ? "many" : Long.toString(amount()));
    return bytes.toByteArray();
  }
}
