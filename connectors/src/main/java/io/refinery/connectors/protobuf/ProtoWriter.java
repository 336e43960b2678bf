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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as one message type, by name, after its indexes. One writer serves one thread. */
public final class ProtoWriter implements RowEncoder {
  /** The name under which a value that is no object is written. */
  private static final String VALUE = "value";

  /** Which field holds each of a shape's columns, and the reverse. */
  private static final class Layout {
    final @Nullable ProtoField[] fields;
    final int[] positions;
    final int[] unplaced;

    Layout(ProtoType type, Shape shape) {
      fields = type.match(shape.names());
      positions = new int[type.fields().size()];
      Arrays.fill(positions, Shape.ABSENT);
      unplaced =
          IntStream.range(0, fields.length).filter(position -> fields[position] == null).toArray();
      for (int position = 0; position < fields.length; position++) {
        ProtoField field = fields[position];
        if (field != null) {
          positions[field.index] = position;
        }
      }
    }
  }

  private final ProtoType type;
  private final ProtoField[] fields;
  private final boolean hasOneofs;
  private final byte[] indexes;
  private final ProtoEncoder encoder;
  private final UnknownFields unknownFields;
  private final PerShape<Layout> layouts;
  // For each field, the source's field that it was last compared with, and whether they are alike.
  private final @Nullable ProtoField[] compared;
  private final boolean[] alike;

  public ProtoWriter(ProtoType type, boolean ignoresNewColumns, UnknownFields unknownFields) {
    this.type = type;
    this.unknownFields = unknownFields;
    fields = type.fields().toArray(ProtoField[]::new);
    hasOneofs = !type.descriptor().getRealOneofs().isEmpty();
    indexes = indexes(type.descriptor());
    encoder = new ProtoEncoder(ignoresNewColumns, unknownFields != UnknownFields.NONE);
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
    ProtoFields input = row.fields() instanceof ProtoFields read ? read : null;
    @Nullable Object[] chosen = hasOneofs ? new Object[fields.length] : null;
    int position = Shape.ABSENT;
    int index = 0;
    out.put(indexes);
    try {
      for (int unplaced : layout.unplaced) {
        position = unplaced;
        encoder.requireNoField(row.get(position));
      }
      for (; index < fields.length; index++) {
        ProtoField field = fields[index];
        position = layout.positions[index];
        if (position == Shape.ABSENT) {
          encoder.putField(null, field, null, out);
          continue;
        } else if (chosen != null && field.oneof >= 0) {
          chosen[index] = row.get(position);
          ProtoEncoder.requireAlone(field, chosen);
        }
        if (input == null || !copy(input, row.untouchedField(position), field, out)) {
          put(row, position, field, out);
        }
      }
    } catch (SchemaMismatchException misfit) {
      String column = position == Shape.ABSENT ? fields[index].column : row.shape().name(position);
      return new Reject(Reject.TARGET, column, misfit.explain(column));
    }
    if (input != null && unknownFields == UnknownFields.ALL) {
      encoder.putUnknown(input.message(), type, layout.fields, out);
    }
    return null;
  }

  private void put(Row row, int position, ProtoField field, ByteSink out) {
    Object value = row.get(position);
    if (field.type == FieldDescriptor.Type.STRING && value instanceof Number) {
      // A number that can only be written as text keeps the spelling that it came with.
      value = row.text(position);
    }
    boolean mayHaveUnknown = field.message != null && field.message.wellKnown() == null;
    encoder.putField(
        value, field, mayHaveUnknown ? FormerValues.ofColumn(row, position) : null, out);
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
    if (untouched == Shape.ABSENT || (input.hasUnknown() && unknownFields == UnknownFields.NONE)) {
      return false;
    }
    ProtoField source = input.type().fields().get(untouched);
    if (compared[field.index] != source) {
      compared[field.index] = source;
      alike[field.index] = field.isEncodedLike(source, new HashSet<>());
    }
    // A later field of its oneof may have overruled the bytes.
    return alike[field.index]
        && (source.oneof < 0 || input.value(untouched) != null)
        && input.copy(untouched, out);
  }
}
