package io.refinery.connectors.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.refinery.connectors.FormerValues;
import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows as one message type, by name, after its indexes. One writer serves one thread. */
public final class ProtoWriter implements RowEncoder {
  /** The name under which a value that is no object is written. */
  private static final String VALUE = "value";

  /** Which field holds each of a shape's columns, and which column each field holds. */
  private static final class Layout {
    final @Nullable ProtoField[] fields;
    final int[] positions;

    Layout(ProtoType type, Shape shape) {
      fields = type.match(shape.names());
      positions = new int[type.fields().size()];
      Arrays.fill(positions, Shape.ABSENT);
      for (int position = 0; position < fields.length; position++) {
        ProtoField field = fields[position];
        if (field != null) {
          positions[field.index] = position;
        }
      }
    }
  }

  private final ProtoType type;
  private final byte[] indexes;
  private final ProtoEncoder encoder;
  private final boolean keepsUnknownFields;
  private final PerShape<Layout> layouts;
  // For each field, the source's field that it was last compared with, and whether they are alike.
  private final @Nullable ProtoField[] compared;
  private final boolean[] alike;

  public ProtoWriter(ProtoType type, boolean ignoresNewColumns, boolean keepsUnknownFields) {
    this.type = type;
    this.keepsUnknownFields = keepsUnknownFields;
    indexes = indexes(type.descriptor());
    encoder = new ProtoEncoder(ignoresNewColumns, keepsUnknownFields);
    layouts = new PerShape<>(shape -> new Layout(type, shape));
    compared = new ProtoField[type.fields().size()];
    alike = new boolean[compared.length];
  }

  private static byte[] indexes(Descriptor message) {
    List<Integer> path = new ArrayList<>();
    for (Descriptor each = message; each != null; each = each.getContainingType()) {
      path.add(0, each.getIndex());
    }
    ByteSink out = new ByteSink(8).putNumber(path.size());
    path.forEach(out::putNumber);
    return path.equals(List.of(0)) ? new byte[1] : out.toArray();
  }

  @Override
  public @Nullable Reject write(Row row, ByteSink out) {
    Layout layout = layouts.of(row.shape());
    ProtoFields input = row.fields() instanceof ProtoFields fields ? fields : null;
    @Nullable Object[] values = new Object[compared.length];
    String column = "";
    out.put(indexes);
    try {
      for (int position = 0; position < layout.fields.length; position++) {
        ProtoField field = layout.fields[position];
        if (field == null) {
          column = row.shape().name(position);
          encoder.requireNoField(row.get(position));
        } else {
          values[field.index] = row.get(position);
        }
      }
      for (ProtoField field : type.fields()) {
        int position = layout.positions[field.index];
        column = position == Shape.ABSENT ? field.column : row.shape().name(position);
        ProtoEncoder.requireAlone(field, values);
        if (values[field.index] == null) {
          encoder.putField(null, field, null, out);
        } else if (input == null || !copy(input, row.untouchedField(position), field, out)) {
          // A value that can only be written as text keeps the spelling that it came with.
          boolean isSpelt =
              field.type == FieldDescriptor.Type.STRING
                  && row.spelling(position) != null
                  && !(values[field.index] instanceof List)
                  && !(values[field.index] instanceof Map);
          encoder.putField(
              isSpelt ? row.text(position) : values[field.index],
              field,
              field.message == null ? null : FormerValues.ofColumn(row, position),
              out);
        }
      }
    } catch (SchemaMismatchException misfit) {
      return new Reject(Reject.TARGET, column, misfit.explain(column));
    }
    encoder.putUnknown(input == null ? null : input.message(), type, layout.fields, out);
    return null;
  }

  /** A value that is no object goes into a message's only field. */
  @Override
  public @Nullable Failure writeValue(@Nullable Object value, ByteSink out) {
    try {
      WellKnownType known = type.wellKnown();
      if (known != null && known.isMeantBy(value)) {
        encoder.putParts(known.write(value), type, out.put(indexes));
      } else {
        String only = compared.length == 1 ? type.fields().get(0).column : VALUE;
        encoder.putMembers(
            value instanceof Map<?, ?> object ? object : Collections.singletonMap(only, value),
            type,
            null,
            out.put(indexes));
      }
      return null;
    } catch (SchemaMismatchException misfit) {
      return new Failure(misfit.explain("key"));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Identity spares a deep comparison for each row.
  private boolean copy(ProtoFields input, int untouched, ProtoField field, ByteSink out) {
    if (untouched == Shape.ABSENT || (input.hasUnknown() && !keepsUnknownFields)) {
      return false;
    }
    ProtoField source = input.type().fields().get(untouched);
    if (compared[field.index] != source) {
      compared[field.index] = source;
      alike[field.index] = field.isEncodedLike(source, new HashSet<>());
    }
    return alike[field.index] && input.copy(untouched, out);
  }
}
