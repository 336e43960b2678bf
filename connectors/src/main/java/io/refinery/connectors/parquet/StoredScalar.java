package io.refinery.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.avro.FieldDraft;
import io.refinery.connectors.avro.OwnTypes;
import io.refinery.engine.value.ByteSink;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A column of a Parquet file: the Avro type that holds its values, and how one gets there. */
record StoredScalar(Schema schema, BiConsumer<ColumnReader, ByteSink> copy) {
  private static final int UNSIGNED_LONG_DIGITS = 20;

  /**
   * For any type but INT96. What has no counterpart, such as a geometry, is read as it is stored.
   */
  static StoredScalar of(PrimitiveType type, String path) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    PrimitiveTypeName storage = type.getPrimitiveTypeName();
    if (meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      return decimal(decimal, storage);
    }
    return switch (storage) {
      case BOOLEAN -> plain(Schema.Type.BOOLEAN, (in, out) -> out.put(in.getBoolean() ? 1 : 0));
      case INT32 -> small(meaning);
      case INT64 -> large(meaning);
      case FLOAT -> plain(Schema.Type.FLOAT, (in, out) -> putFloat(in.getFloat(), out));
      case DOUBLE ->
          plain(
              Schema.Type.DOUBLE,
              (in, out) -> putBits(Double.doubleToRawLongBits(in.getDouble()), Double.BYTES, out));
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> binary(meaning, path);
    };
  }

  static StoredScalar text() {
    return plain(Schema.Type.STRING, StoredScalar::copyBytes);
  }

  /** For integers that stand for something else, which is given as text. */
  static StoredScalar spelt(LongFunction<String> spelling) {
    return plain(
        Schema.Type.STRING,
        (in, out) -> out.putBlock(spelling.apply(in.getLong()).getBytes(UTF_8)));
  }

  private static StoredScalar decimal(
      LogicalTypeAnnotation.DecimalLogicalTypeAnnotation type, PrimitiveTypeName storage) {
    return logical(
        LogicalTypes.decimal(type.getPrecision(), type.getScale()),
        Schema.Type.BYTES,
        switch (storage) {
          case INT32 ->
              (in, out) -> out.putBlock(BigInteger.valueOf(in.getInteger()).toByteArray());
          case INT64 -> (in, out) -> out.putBlock(BigInteger.valueOf(in.getLong()).toByteArray());
          default -> StoredScalar::copyBytes;
        });
  }

  private static StoredScalar small(@Nullable LogicalTypeAnnotation meaning) {
    BiConsumer<ColumnReader, ByteSink> copy = (in, out) -> out.putNumber(in.getInteger());
    if (meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
      return logical(LogicalTypes.date(), Schema.Type.INT, copy);
    } else if (meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation) {
      return logical(LogicalTypes.timeMillis(), Schema.Type.INT, copy);
    }
    return isUnsigned(meaning)
        ? plain(
            Schema.Type.LONG, (in, out) -> out.putNumber(Integer.toUnsignedLong(in.getInteger())))
        : plain(Schema.Type.INT, copy);
  }

  private static StoredScalar large(@Nullable LogicalTypeAnnotation meaning) {
    BiConsumer<ColumnReader, ByteSink> copy = (in, out) -> out.putNumber(in.getLong());
    if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp) {
      boolean utc = timestamp.isAdjustedToUTC();
      LogicalType type =
          switch (timestamp.getUnit()) {
            case MILLIS ->
                utc ? LogicalTypes.timestampMillis() : LogicalTypes.localTimestampMillis();
            case MICROS ->
                utc ? LogicalTypes.timestampMicros() : LogicalTypes.localTimestampMicros();
            case NANOS -> utc ? LogicalTypes.timestampNanos() : LogicalTypes.localTimestampNanos();
          };
      return logical(type, Schema.Type.LONG, copy);
    } else if (meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
      return time.getUnit() == TimeUnit.NANOS
          ? new StoredScalar(OwnTypes.timeNanos(), copy)
          : logical(LogicalTypes.timeMicros(), Schema.Type.LONG, copy);
    } else if (isUnsigned(meaning)) {
      return logical(
          LogicalTypes.decimal(UNSIGNED_LONG_DIGITS, 0),
          Schema.Type.BYTES,
          (in, out) ->
              out.putBlock(new BigInteger(Long.toUnsignedString(in.getLong())).toByteArray()));
    }
    return plain(Schema.Type.LONG, copy);
  }

  private static StoredScalar binary(@Nullable LogicalTypeAnnotation meaning, String path) {
    if (meaning instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
        || meaning instanceof LogicalTypeAnnotation.EnumLogicalTypeAnnotation) {
      return text();
    } else if (meaning instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation) {
      return new StoredScalar(OwnTypes.json(), StoredScalar::copyBytes);
    } else if (meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
      return logical(LogicalTypes.uuid(), Schema.Type.STRING, StoredScalar::copyUuid);
    } else if (meaning instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation) {
      return plain(
          Schema.Type.FLOAT,
          (in, out) -> putFloat(halfFloat(in.getBinary().get2BytesLittleEndian()), out));
    } else if (meaning instanceof LogicalTypeAnnotation.IntervalLogicalTypeAnnotation) {
      List<FieldDraft> parts =
          Stream.of("months", "days", "milliseconds")
              .map(name -> FieldDraft.of(name, Schema.create(Schema.Type.LONG)))
              .toList();
      return new StoredScalar(AvroTypes.record(path, parts), StoredScalar::copyInterval);
    }
    return plain(Schema.Type.BYTES, StoredScalar::copyBytes);
  }

  private static boolean isUnsigned(@Nullable LogicalTypeAnnotation meaning) {
    return meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
        && !integer.isSigned();
  }

  private static void copyBytes(ColumnReader in, ByteSink out) {
    out.putBlock(in.getBinary().getBytesUnsafe());
  }

  private static void copyUuid(ColumnReader in, ByteSink out) {
    ByteBuffer bits = ByteBuffer.wrap(in.getBinary().getBytesUnsafe());
    out.putBlock(new UUID(bits.getLong(), bits.getLong()).toString().getBytes(UTF_8));
  }

  private static void copyInterval(ColumnReader in, ByteSink out) {
    ByteBuffer parts = in.getBinary().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    while (parts.hasRemaining()) {
      out.putNumber(Integer.toUnsignedLong(parts.getInt()));
    }
  }

  /** A sign, five bits of exponent and ten of fraction. */
  private static float halfFloat(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float size =
        Math.scalb(
            (float) (exponent == 0 ? fraction : fraction + 0x400), Math.max(exponent, 1) - 25);
    if (exponent == 0x1F) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return bits < 0 ? -size : size;
  }

  private static void putFloat(float value, ByteSink out) {
    putBits(Float.floatToRawIntBits(value), Float.BYTES, out);
  }

  private static void putBits(long bits, int length, ByteSink out) {
    for (int index = 0; index < length; index++) {
      out.put((int) (bits >> (index * Byte.SIZE)));
    }
  }

  private static StoredScalar plain(Schema.Type type, BiConsumer<ColumnReader, ByteSink> copy) {
    return new StoredScalar(Schema.create(type), copy);
  }

  private static StoredScalar logical(
      LogicalType meaning, Schema.Type type, BiConsumer<ColumnReader, ByteSink> copy) {
    return new StoredScalar(meaning.addToSchema(Schema.create(type)), copy);
  }
}
