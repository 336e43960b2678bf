package io.refinery.connectors.parquet;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import io.refinery.connectors.avro.AvroDecoder;
import io.refinery.connectors.avro.AvroKind;
import io.refinery.connectors.avro.AvroNumbers;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** A column of a Parquet file that is being written: its type, and how an Avro value gets there. */
record WrittenScalar(
    PrimitiveTypeName storage, int length, @Nullable LogicalTypeAnnotation meaning, Copy copy) {
  private static final int DIGITS_IN_INT = 9;
  private static final int UUID_BYTES = 16;

  interface Copy {
    void apply(AvroDecoder in, ColumnWriter out, int repetition, int definition);
  }

  /** What Parquet has no type for, such as a union, is written as JSON. */
  static WrittenScalar of(Schema schema) {
    Copy small = (in, out, r, d) -> out.write((int) in.number(), r, d);
    Copy large = (in, out, r, d) -> out.write(in.number(), r, d);
    Copy bytes = (in, out, r, d) -> out.write(Binary.fromConstantByteArray(in.block(schema)), r, d);
    AvroKind kind = AvroKind.of(schema);
    return switch (kind) {
      case BOOLEAN ->
          of(PrimitiveTypeName.BOOLEAN, null, (in, out, r, d) -> out.write(in.number() != 0, r, d));
      case INT -> of(PrimitiveTypeName.INT32, null, small);
      case LONG -> of(PrimitiveTypeName.INT64, null, large);
      case FLOAT ->
          of(
              PrimitiveTypeName.FLOAT,
              null,
              (in, out, r, d) -> out.write(in.littleEndian(Float.BYTES).getFloat(), r, d));
      case DOUBLE ->
          of(
              PrimitiveTypeName.DOUBLE,
              null,
              (in, out, r, d) -> out.write(in.littleEndian(Double.BYTES).getDouble(), r, d));
      case DECIMAL -> decimal(schema);
      case STRING, NULL -> of(PrimitiveTypeName.BINARY, LogicalTypeAnnotation.stringType(), bytes);
      case ENUM ->
          of(
              PrimitiveTypeName.BINARY,
              LogicalTypeAnnotation.stringType(),
              (in, out, r, d) -> out.write(Binary.fromString((String) in.read(schema, 0)), r, d));
      case UUID ->
          new WrittenScalar(
              PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY,
              UUID_BYTES,
              LogicalTypeAnnotation.uuidType(),
              (in, out, r, d) -> out.write(uuid(String.valueOf(in.read(schema, 0))), r, d));
      case BYTES -> of(PrimitiveTypeName.BINARY, null, bytes);
      case DATE -> of(PrimitiveTypeName.INT32, LogicalTypeAnnotation.dateType(), small);
      case TIME ->
          unit(schema) == TimeUnit.MILLIS
              ? of(
                  PrimitiveTypeName.INT32,
                  LogicalTypeAnnotation.timeType(false, TimeUnit.MILLIS),
                  small)
              : of(
                  PrimitiveTypeName.INT64,
                  LogicalTypeAnnotation.timeType(false, unit(schema)),
                  large);
      case TIMESTAMP, LOCAL_TIMESTAMP ->
          of(
              PrimitiveTypeName.INT64,
              LogicalTypeAnnotation.timestampType(kind == AvroKind.TIMESTAMP, unit(schema)),
              large);
      case JSON -> of(PrimitiveTypeName.BINARY, LogicalTypeAnnotation.jsonType(), bytes);
      case BIG_DECIMAL, ARRAY, MAP, RECORD, UNION -> json(in -> in.read(schema, 0));
    };
  }

  /** A column of JSON, where null is Parquet's own null. */
  private static WrittenScalar json(Function<AvroDecoder, @Nullable Object> values) {
    return of(
        PrimitiveTypeName.BINARY,
        LogicalTypeAnnotation.jsonType(),
        (in, out, r, d) -> {
          Object value = values.apply(in);
          if (value == null) {
            out.writeNull(r, d - 1);
          } else {
            out.write(Binary.fromString(Json.write(value)), r, d);
          }
        });
  }

  Type named(String name, Repetition repetition) {
    return Types.primitive(storage, repetition).length(length).as(meaning).named(name);
  }

  private static WrittenScalar of(
      PrimitiveTypeName storage, @Nullable LogicalTypeAnnotation meaning, Copy copy) {
    return new WrittenScalar(storage, 0, meaning, copy);
  }

  private static WrittenScalar decimal(Schema schema) {
    LogicalTypes.Decimal type = (LogicalTypes.Decimal) schema.getLogicalType();
    LogicalTypeAnnotation meaning =
        LogicalTypeAnnotation.decimalType(type.getScale(), type.getPrecision());
    if (type.getPrecision() <= DIGITS_IN_INT) {
      return of(
          PrimitiveTypeName.INT32,
          meaning,
          (in, out, r, d) -> out.write(new BigInteger(in.block(schema)).intValueExact(), r, d));
    } else if (type.getPrecision() <= DIGITS_IN_LONG) {
      return of(
          PrimitiveTypeName.INT64,
          meaning,
          (in, out, r, d) -> out.write(new BigInteger(in.block(schema)).longValueExact(), r, d));
    }
    int length = BigInteger.TEN.pow(type.getPrecision()).toByteArray().length;
    return new WrittenScalar(
        PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY,
        length,
        meaning,
        (in, out, r, d) ->
            out.write(
                Binary.fromConstantByteArray(
                    AvroNumbers.padded(new BigInteger(in.block(schema)), length)),
                r,
                d));
  }

  private static Binary uuid(String text) {
    return Binary.fromConstantByteArray(HexFormat.of().parseHex(text.replace("-", "")));
  }

  private static TimeUnit unit(Schema schema) {
    String name = schema.getLogicalType().getName();
    return TimeUnit.valueOf(Text.upper(name.substring(name.lastIndexOf('-') + 1)));
  }
}
