package io.refinery.engine.step;

import io.refinery.contracts.document.Span;
import io.refinery.engine.inference.TextCensus;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TextOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns by which a step puts rows in order. */
public final class RowOrder {
  private final List<Part> parts = new ArrayList<>();

  private record Part(Column column, Span span, Slot slot, boolean descending, TextOrder texts) {}

  public RowOrder(Scope scope, String parameter, List<SortColumn> columns) {
    if (columns.isEmpty()) {
      throw scope.refusal(parameter, "no column is named", "name at least one");
    }
    for (SortColumn each : columns) {
      boolean descending = each.isDescending(scope.rowSchema());
      ColumnName name = each.written();
      Column column = scope.column(descending ? name.renamed(name.text().substring(1)) : name);
      TextOrder texts = Findings.order(column, name.span());
      parts.add(new Part(column, name.span(), new Slot(column.name()), descending, texts));
    }
  }

  /** Bytes that sort as the rows do. */
  public byte[] bytes(Row row) {
    return bytes(row, null);
  }

  /** See {@link Operator#fingerprint}. */
  String fingerprint() {
    return Json.write(
        parts.stream()
            .map(part -> (part.descending ? "-" : "+") + Text.fold(part.slot.name()))
            .toList());
  }

  /** Starts to put the rows of one input in order. */
  public Pass pass() {
    return new Pass();
  }

  private byte[] bytes(Row row, @Nullable Pass pass) {
    ByteSink key = new ByteSink(32);
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      Object value = part.slot.get(row);
      Object place = part.texts.read(value);
      if (pass != null && part.texts != TextOrder.LETTERS && value instanceof String text) {
        pass.see(i, text, place);
      }
      OrderKey.write(place instanceof Failure ? value : place, part.descending, key);
    }
    return key.toArray();
  }

  /** Where the columns were not looked at beforehand, their doubts show only in the rows. */
  public final class Pass {
    private final List<TextCensus> doubts = parts.stream().map(part -> new TextCensus()).toList();
    private final long[] leadOverWords = new long[parts.size()];

    public byte[] bytes(Row row) {
      return RowOrder.this.bytes(row, this);
    }

    /** Refuses the order if it rests on numbers or dates that could not be read. */
    public void finish() {
      for (int i = 0; i < parts.size(); i++) {
        if (leadOverWords[i] > 0) {
          Findings.order(parts.get(i).column.with(doubts.get(i).finding()), parts.get(i).span);
        }
      }
    }

    private void see(int part, String text, @Nullable Object place) {
      leadOverWords[part] += place instanceof String ? -1 : 1;
      if (place instanceof Failure) {
        doubts.get(part).add(text, 1);
      }
    }
  }
}
