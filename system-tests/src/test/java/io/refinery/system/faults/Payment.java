package io.refinery.system.faults;

import io.refinery.system.harness.Audit.Arrival;
import io.refinery.system.harness.RecordId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** What a payment holds and what should become of it, all of which follows from its id. */
final class Payment {
  static final int ACCOUNTS_IN_PARTITION = 23;

  enum Fate {
    OUT(Arrival.IN_ORDER, Arrival.NEVER),
    FILTERED(Arrival.NEVER, Arrival.NEVER),
    /** Its amount is no number, so no replay helps. */
    REJECTED(Arrival.NEVER, Arrival.IN_ORDER),
    /** It is rejected for a code that no other payment has, and written once that is allowed. */
    REPLAYED(Arrival.IN_ANY_ORDER, Arrival.IN_ORDER);

    final Arrival inTargets;
    final Arrival inRejects;

    Fate(Arrival inTargets, Arrival inRejects) {
      this.inTargets = inTargets;
      this.inRejects = inRejects;
    }
  }

  private Payment() {}

  static Fate fate(RecordId id) {
    int seq = id.seq();
    if (seq % 10 == 3) {
      return Fate.FILTERED;
    }
    return seq % 1000 == 7 ? Fate.REJECTED : seq % 200 == 57 ? Fate.REPLAYED : Fate.OUT;
  }

  static int account(RecordId id) {
    return id.part() * ACCOUNTS_IN_PARTITION + Math.abs(id.seq()) % ACCOUNTS_IN_PARTITION;
  }

  static long amount(RecordId id) {
    return (Math.abs(id.seq()) * 31L + id.part()) % 997;
  }

  /** Editions differ only in their description, which is enough to give each an id. */
  static String schema(int edition) {
    return """
        {"type":"record","name":"Payment","doc":"edition %d","fields":[
        {"name":"part","type":"long"},{"name":"seq","type":"long"},{"name":"account","type":"long"},
        {"name":"kind","type":"string"},{"name":"amount","type":"string"},
        {"name":"code","type":"string"}]}"""
        .formatted(edition);
  }

  static byte[] encode(RecordId id, int schemaId) {
    Fate fate = fate(id);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array());
    BinaryEncoder avro = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      avro.writeLong(id.part());
      avro.writeLong(id.seq());
      avro.writeLong(account(id));
      avro.writeString(fate == Fate.FILTERED ? "test" : "sale");
      avro.writeString(fate == Fate.REJECTED ? "many" : Long.toString(amount(id)));
      avro.writeString(fate == Fate.REPLAYED ? "c" + id : "known");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
