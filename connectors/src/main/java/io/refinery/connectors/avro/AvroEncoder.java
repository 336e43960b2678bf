package io.refinery.connectors.avro;

import io.refinery.connectors.FormerValues;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes values in Avro's binary form, exactly, or throws a {@link SchemaMismatchException}. One
 * encoder serves one thread.
 */
final class AvroEncoder {
  /** Unions of like records inside each other could be tried in ever more ways. */
  private static final int MOST_BRANCHES_TRIED = 100_000;

  private final boolean ignoresNewFields;
  private final IdentityHashMap<Schema.Field, byte[]> absences = new IdentityHashMap<>();
  private int branchesTried;

  AvroEncoder(boolean ignoresNewFields) {
    this.ignoresNewFields = ignoresNewFields;
  }

  void write(@Nullable Object value, Schema schema, ByteSink out) {
    write(value, null, schema, out);
  }

  /** The former value says which record of a union one is that a step has changed. */
  void write(@Nullable Object value, @Nullable Object former, Schema schema, ByteSink out) {
    branchesTried = 0;
    put(value, former, schema, out);
  }

  boolean fits(@Nullable Object value, Schema schema) {
    try {
      write(value, schema, new ByteSink(64));
      return true;
    } catch (SchemaMismatchException misfit) {
      return false;
    }
  }

  /** Writes a field that the row lacks: its default, or else null. A null is never defaulted. */
  void writeAbsent(Schema.Field field, ByteSink out) {
    out.put(absences.computeIfAbsent(field, this::absence));
  }

  private byte[] absence(Schema.Field field) {
    if (FieldDraft.of(field).fallback() == null) {
      if (!field.schema().isNullable()) {
        throw new SchemaMismatchException("it is missing, and the target's field has no default");
      }
      ByteSink out = new ByteSink(1);
      put(null, null, field.schema(), out);
      return out.toArray();
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(field.schema())
          .write(
              GenericData.get().getDefaultValue(field),
              EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException | RuntimeException e) {
      throw new SchemaMismatchException(
          "it is missing, and the default of the target's field is not valid");
    }
    return out.toByteArray();
  }

  private ByteSink put(
      @Nullable Object value, @Nullable Object former, Schema schema, ByteSink out) {
    if (value == null) {
      return putNull(schema, out);
    }
    return switch (schema.getType()) {
      case ARRAY ->
          putList(
              ScalarEncoder.as(List.class, value, schema), former, schema.getElementType(), out);
      case MAP ->
          putMap(ScalarEncoder.as(Map.class, value, schema), former, schema.getValueType(), out);
      case RECORD -> putRecord(ScalarEncoder.as(Map.class, value, schema), former, schema, out);
      case UNION -> putUnion(value, former, schema, out);
      default -> ScalarEncoder.put(value, schema, out);
    };
  }

  private static ByteSink putNull(Schema schema, ByteSink out) {
    if (!schema.isNullable()) {
      throw new SchemaMismatchException(
          "it is null, which the target's " + AvroTypes.describe(schema) + " cannot be");
    }
    return schema.isUnion() ? out.putNumber(schema.getIndexNamed("null")) : out;
  }

  /** Tries the branches that are closest to the value first, and blames the closest. */
  private ByteSink putUnion(Object value, @Nullable Object former, Schema union, ByteSink out) {
    List<Schema> branches = union.getTypes();
    int start = out.size();
    SchemaMismatchException first = null;
    String name =
        value instanceof UnionRecord own
            ? own.name()
            : former instanceof UnionRecord was && value instanceof Map ? was.name() : null;
    for (int distance = name == null ? 0 : -1; distance <= 2; distance++) {
      for (int index = 0; index < branches.size(); index++) {
        Schema branch = branches.get(index);
        if (!branch.isNullable()
            && (branch.getFullName().equals(name) ? -1 : distance(value, branch)) == distance) {
          try {
            return put(value, former, branch, out.putNumber(index));
          } catch (SchemaMismatchException misfit) {
            if (++branchesTried > MOST_BRANCHES_TRIED) {
              throw misfit;
            }
            out.truncate(start);
            first = first == null ? misfit : first;
          }
        }
      }
    }
    throw first == null ? AvroTypes.mismatch(value, union) : first;
  }

  private static int distance(Object value, Schema branch) {
    AvroKind kind = AvroKind.of(branch);
    if (kind == AvroKind.RECORD && value instanceof Map<?, ?> object) {
      return AvroNames.columns(branch).containsAll(object.keySet()) ? 0 : 1;
    } else if (kind.type() == Values.typeOf(value)) {
      return 0;
    }
    return kind == AvroKind.STRING ? 2 : 1;
  }

  private ByteSink putList(List<?> list, @Nullable Object former, Schema item, ByteSink out) {
    startBlock(list.size(), out);
    for (int index = 0; index < list.size(); index++) {
      try {
        put(list.get(index), FormerValues.ofItem(former, list, index), item, out);
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("[" + index + "]");
      }
    }
    return out.putNumber(0);
  }

  private ByteSink putMap(Map<?, ?> map, @Nullable Object former, Schema type, ByteSink out) {
    startBlock(map.size(), out);
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      try {
        put(
            entry.getValue(),
            FormerValues.ofMember(former, entry.getKey()),
            type,
            ScalarEncoder.putText((String) entry.getKey(), out));
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("." + entry.getKey());
      }
    }
    return out.putNumber(0);
  }

  private ByteSink putRecord(
      Map<?, ?> object, @Nullable Object former, Schema record, ByteSink out) {
    List<String> names = object.keySet().stream().map(String.class::cast).toList();
    int[] positions = AvroNames.match(record, names);
    List<String> unknown = ignoresNewFields ? List.of() : AvroNames.unmatched(positions, names);
    if (!unknown.isEmpty()) {
      throw new SchemaMismatchException(SchemaMismatchException.NO_SUCH_FIELD)
          .inside("." + unknown.get(0));
    }
    for (Schema.Field field : record.getFields()) {
      try {
        if (positions[field.pos()] == Shape.ABSENT) {
          writeAbsent(field, out);
        } else {
          String name = names.get(positions[field.pos()]);
          put(object.get(name), FormerValues.ofMember(former, name), field.schema(), out);
        }
      } catch (SchemaMismatchException misfit) {
        throw misfit.inside("." + AvroNames.column(field));
      }
    }
    return out;
  }

  private static void startBlock(int count, ByteSink out) {
    if (count > 0) {
      out.putNumber(count);
    }
  }
}
