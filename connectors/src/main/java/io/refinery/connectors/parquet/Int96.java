package io.refinery.connectors.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.io.api.Binary;

/**
 * The timestamps of Hive, Impala and older Spark: a day and the nanoseconds into it. They span more
 * than 64 bits can, so a column is read in microseconds unless it turns out to be finer.
 */
final class Int96 {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long NANOS_PER_DAY = 86_400_000_000_000L;
  private static final long NANOS_PER_MICRO = 1_000;

  private Int96() {}

  static boolean isFinerThanMicros(Binary value) {
    return parts(value).getLong() % NANOS_PER_MICRO != 0;
  }

  static StoredScalar scalar(boolean nanos, Consumer<String> faults) {
    LogicalType type = nanos ? LogicalTypes.timestampNanos() : LogicalTypes.timestampMicros();
    long tick = nanos ? 1 : NANOS_PER_MICRO;
    return new StoredScalar(
        type.addToSchema(Schema.create(Schema.Type.LONG)),
        (in, out) -> {
          ByteBuffer parts = parts(in.getBinary());
          long ticks = parts.getLong() / tick;
          long days = parts.getInt() - JULIAN_DAY_OF_EPOCH;
          try {
            out.putNumber(Math.addExact(Math.multiplyExact(days, NANOS_PER_DAY / tick), ticks));
          } catch (ArithmeticException e) {
            faults.accept(
                "a timestamp on "
                    + LocalDate.ofEpochDay(days)
                    + " is out of the range of its column's "
                    + type.getName());
          }
        });
  }

  private static ByteBuffer parts(Binary value) {
    return value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
