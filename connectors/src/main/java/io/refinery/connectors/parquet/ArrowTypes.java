package io.refinery.connectors.parquet;

import io.refinery.connectors.file.Durations;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/**
 * The types that Parquet lacks, and that pandas, Polars and Arrow store as bare integers. The Arrow
 * schema in the footer says what those count.
 */
final class ArrowTypes {
  static final String KEY = "ARROW:schema";

  /** A marker and the length stand before the message. Early versions wrote only the length. */
  private static final int CONTINUATION = -1;

  private static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

  /**
   * What the integers of a leaf stand for.
   *
   * @param column the top-level column that it is part of
   * @param spelling null for a kind of period that is not known here
   */
  record Counted(String column, @Nullable LongFunction<String> spelling) {}

  private final Map<Integer, Counted> byLeaf = new HashMap<>();
  private int leaves;

  private ArrowTypes() {}

  /** By the number of the leaf. A schema that does not match the file's says nothing of it. */
  static Map<Integer, Counted> of(String encoded, int leaves) {
    ByteBuffer bytes =
        ByteBuffer.wrap(Base64.getMimeDecoder().decode(encoded)).order(ByteOrder.LITTLE_ENDIAN);
    bytes.position(bytes.getInt(0) == CONTINUATION ? 2 * Integer.BYTES : Integer.BYTES);
    Schema schema = (Schema) Message.getRootAsMessage(bytes.slice()).header(new Schema());
    ArrowTypes types = new ArrowTypes();
    for (int index = 0; index < schema.fieldsLength() && types.leaves <= leaves; index++) {
      types.add(schema.fields(index), schema.fields(index).name(), leaves);
    }
    return types.leaves == leaves ? types.byLeaf : Map.of();
  }

  private void add(Field field, String column, int most) {
    for (int child = 0; child < field.childrenLength() && leaves <= most; child++) {
      add(field.children(child), column, most);
    }
    if (field.childrenLength() > 0) {
      return;
    }
    Map<String, String> said = new HashMap<>();
    for (int index = 0; index < field.customMetadataLength(); index++) {
      said.put(field.customMetadata(index).key(), field.customMetadata(index).value());
    }
    if (field.typeType() == Type.Duration) {
      ChronoUnit unit = UNITS.get(((Duration) field.type(new Duration())).unit());
      byLeaf.put(
          leaves, new Counted(column, count -> Durations.text(java.time.Duration.of(count, unit))));
    } else if ("pandas.period".equals(said.get("ARROW:extension:name"))) {
      String details = said.getOrDefault("ARROW:extension:metadata", "{}");
      byLeaf.put(leaves, new Counted(column, PandasPeriods.spelling(details)));
    }
    leaves++;
  }
}
