package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.batch.BooleanVector;
import io.refinery.engine.batch.NumberVector;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.TextVector;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes rows of a batch as {@link DelimitedSink} does, from their bytes and digits. */
final class BatchWriter implements IntConsumer {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  /**
   * A column, or neighbouring fields that can be copied in one go. With neither, it is empty.
   *
   * @param values what steps have written
   * @param spellings the field, for the rows that they have left alone
   */
  private record Piece(
      int position,
      @Nullable Vector values,
      @Nullable TextVector spellings,
      int firstField,
      int lastField) {}

  private final RowBatch batch;
  private final @Nullable LineBlock lines;
  private final char delimiter;
  private final ByteSink out;
  private final Piece[] pieces;

  /** The delimiter is no letter, and no sign that a number can hold. */
  BatchWriter(RowBatch batch, int[] positions, char delimiter, ByteSink out) {
    this.batch = batch;
    this.delimiter = delimiter;
    this.out = out;
    lines = batch.records() instanceof DelimitedBatch delimited ? delimited.lines() : null;
    List<Piece> all = new ArrayList<>();
    for (int position : positions) {
      Piece piece =
          position == Shape.ABSENT
              ? new Piece(position, null, null, Shape.ABSENT, Shape.ABSENT)
              : piece(position);
      Piece before = all.isEmpty() ? null : all.get(all.size() - 1);
      if (before != null
          && before.lastField != Shape.ABSENT
          && piece.firstField == before.lastField + 1) {
        all.set(
            all.size() - 1, new Piece(position, null, null, before.firstField, piece.lastField));
      } else {
        all.add(piece);
      }
    }
    pieces = all.toArray(new Piece[0]);
  }

  private Piece piece(int position) {
    Vector values = batch.written(position);
    int field = batch.field(position);
    if (values == null && lines != null && lines.isBare(field, delimiter)) {
      return new Piece(position, null, null, field, field);
    }
    // A text that was left alone is its spelling.
    boolean isSpelt = field != Shape.ABSENT && !(values instanceof TextVector);
    return new Piece(
        position,
        values,
        isSpelt ? batch.records().spellings(field) : null,
        Shape.ABSENT,
        Shape.ABSENT);
  }

  @Override
  public void accept(int row) {
    for (int place = 0; place < pieces.length; place++) {
      Piece piece = pieces[place];
      if (piece.firstField != Shape.ABSENT && lines != null) {
        lines.copy(row, piece.firstField, piece.lastField, out);
      } else {
        write(
            piece.spellings != null && !batch.isWritten(piece.position, row)
                ? piece.spellings
                : piece.values,
            row);
      }
      out.put(place + 1 < pieces.length ? delimiter : '\n');
    }
  }

  private void write(@Nullable Vector values, int row) {
    if (values instanceof TextVector texts) {
      if (!texts.isNull(row)) {
        writeText(texts, row);
      }
    } else if (values instanceof NumberVector numbers) {
      if (!numbers.isNull(row)) {
        numbers.write(row, out);
      }
    } else if (values instanceof BooleanVector truths && !truths.isNull(row)) {
      out.put(truths.isTrue(row) ? TRUE : FALSE);
    }
  }

  private void writeText(TextVector texts, int row) {
    int start = texts.start(row);
    int end = texts.end(row);
    if (start == end || !out.putIfPlain(texts.bytes(), start, end, delimiter, '"')) {
      DelimitedSink.writeText(requireNonNull(texts.value(row)), delimiter, out, false);
    }
  }
}
