package io.refinery.connectors.delimited;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table in delimited text, as people save it. */
public final class DelimitedSource implements RowSource {
  private final List<String> notes = new ArrayList<>();
  private final TextFile text;
  private final Layout layout;
  private final List<TypedColumn> columns;
  private final RowSchema rowSchema;
  private final List<FileScan.Span> spans;

  private DelimitedSource(TextFile file, Format format, ReadOptions options) {
    text = Encodings.settle(file, notes);
    Table table = Table.find(text, format, options, notes);
    layout = table.layout();
    FileScan survey = table.survey();
    TypeInference.Result types = survey.types();
    notes.addAll(types.notes());
    columns = types.columns();
    rowSchema = types.rowSchema(RowSchema.Extent.NAMED);
    spans = survey.spans();
  }

  public static RowSource open(TextFile text, Format format, ReadOptions options) {
    return new DelimitedSource(text, format, options);
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return columns;
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public Charset encoding() {
    return text.charset();
  }

  @Override
  public RowCursor open() {
    return spans.isEmpty()
        ? open(0, 0)
        : open(spans.get(0).start(), spans.get(spans.size() - 1).end());
  }

  @Override
  public List<Part> parts() {
    return spans.stream()
        .map(span -> new Part(span.firstRow(), () -> open(span.start(), span.end())))
        .toList();
  }

  private RowCursor open(long start, long end) {
    Tokenizer tokenizer = new Tokenizer(text.open(start), layout.dialect());
    return new RowCursor() {
      private byte[] last = new byte[0];

      @Override
      public @Nullable Reading next() {
        while (tokenizer.position() < end) {
          Cells cells = tokenizer.next();
          if (cells == null) {
            break;
          } else if ((columns.size() == 1 || !cells.isBlank()) && !layout.passesOver(cells)) {
            last = cells.bytes();
            return read(cells);
          }
        }
        return null;
      }

      @Override
      public String text() {
        return Utf8.show(last);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public FieldsReader reader() {
    return record -> {
      Cells cells = new Tokenizer(new ByteWindow(record), layout.dialect()).next();
      return read(cells == null ? new Cells(record, new int[1], layout.dialect(), null) : cells);
    };
  }

  @Override
  public String asItCame(Fields record) {
    return Json.write(Utf8.show(record.bytes()));
  }

  @Override
  public void close() {
    text.file().close();
  }

  @Override
  public Map<String, Object> layout() {
    return DelimitedLines.describe(layout.dialect(), layout.width(), columns);
  }

  private Reading read(Cells cells) {
    return read(cells, layout.width(), rowSchema, columns);
  }

  static Reading read(Cells cells, RowWidth width, RowSchema rowSchema, List<TypedColumn> columns) {
    String fault = cells.fault();
    if (fault == null && !width.fits(cells)) {
      fault =
          "it has %d %s, where the header has %d"
              .formatted(cells.size(), cells.size() == 1 ? "cell" : "cells", columns.size());
    }
    return fault == null
        ? new DelimitedFields(cells, rowSchema.shape(), columns)
        : new Reading.Unreadable(fault);
  }
}
