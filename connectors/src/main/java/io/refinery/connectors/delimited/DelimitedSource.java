package io.refinery.connectors.delimited;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.TypesChangedException;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.batch.SourceBatch;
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
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table in delimited text, as people save it. */
public final class DelimitedSource implements RowSource {
  private static final long LONGEST_IN_BATCHES = 4 * FileScan.STRETCH_BYTES;

  private final Format format;
  private final ReadOptions options;
  private final List<String> notes = new ArrayList<>();

  // These change once at most, when a tentative source is confirmed.
  private TextFile text;
  private Layout layout;
  private List<TypedColumn> columns;
  private RowSchema rowSchema;
  private List<FileScan.Span> spans = List.of();
  private @Nullable TentativeTable tentative;

  private DelimitedSource(
      TextFile file, Format format, ReadOptions options, @Nullable TentativeTable tentative) {
    this.format = format;
    this.options = options;
    this.tentative = tentative;
    text = file;
    TypeInference.Result types;
    if (tentative == null) {
      Table table = findTable();
      layout = table.layout();
      spans = table.survey().spans();
      types = table.survey().types();
      notes.addAll(types.notes());
    } else {
      layout = tentative.layout();
      types = tentative.types();
    }
    columns = types.columns();
    rowSchema = types.rowSchema(RowSchema.Extent.NAMED);
  }

  public static RowSource open(TextFile text, Format format, ReadOptions options) {
    return new DelimitedSource(text, format, options, null);
  }

  static RowSource openTentatively(TextFile text, Format format, ReadOptions options) {
    return new DelimitedSource(text, format, options, TentativeTable.of(text, format, options));
  }

  private Table findTable() {
    text = Encodings.settle(text, notes);
    return Table.find(text, format, options, notes);
  }

  @Override
  public boolean isTentative() {
    return tentative != null;
  }

  @Override
  public boolean confirm() {
    TentativeTable guess = tentative;
    if (guess == null) {
      return true;
    }
    notes.clear();
    Table table = Objects.requireNonNullElseGet(guess.finish(notes), this::findTable);
    TypeInference.Result types = table.survey().types();
    boolean held = guess.isBorneOutBy(table, types);
    notes.addAll(types.notes());
    layout = table.layout();
    spans = table.survey().spans();
    columns = types.columns();
    rowSchema = held ? rowSchema : types.rowSchema(RowSchema.Extent.NAMED);
    tentative = null;
    return held;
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
    if (!confirm()) {
      throw new TypesChangedException();
    }
    return spans.isEmpty()
        ? open(0, 0)
        : open(spans.get(0).start(), spans.get(spans.size() - 1).end());
  }

  @Override
  public List<Part> parts() {
    TentativeTable guess = tentative;
    return guess == null
        ? spans.stream().<Part>map(SurveyedPart::new).toList()
        : guess.stretches().stream()
            .<Part>map(stretch -> new SurveyingPart(guess, stretch))
            .toList();
  }

  /** Rows whose place and types are known. */
  private final class SurveyedPart implements Part {
    private final FileScan.Span span;

    SurveyedPart(FileScan.Span span) {
      this.span = span;
    }

    @Override
    public long firstRow() {
      return span.firstRow();
    }

    @Override
    public RowCursor open() {
      return DelimitedSource.this.open(span.start(), span.end());
    }

    @Override
    public @Nullable List<SourceBatch> batches() {
      if (columns.size() == 1 || span.end() - span.start() > LONGEST_IN_BATCHES) {
        return null;
      }
      ScannedRange range = new ScannedRange(layout, List.of(), false, span.start()).keepingRows();
      range.read(
          new Tokenizer(text.open(span.start()).expectingEndAt(span.end()), layout.dialect()),
          span.end(),
          Long.MAX_VALUE);
      return batchesOf(range.takeRows());
    }
  }

  private @Nullable List<SourceBatch> batchesOf(@Nullable List<LineBlock> blocks) {
    return blocks == null
        ? null
        : blocks.stream()
            .<SourceBatch>map(
                block -> new DelimitedBatch(block, layout.width(), rowSchema, columns))
            .toList();
  }

  /** Rows that are surveyed when they are first asked for, and are then at hand. */
  private final class SurveyingPart implements Part {
    private final TentativeTable table;
    private final FileScan.Stretch stretch;

    SurveyingPart(TentativeTable table, FileScan.Stretch stretch) {
      this.table = table;
      this.stretch = stretch;
    }

    @Override
    public long firstRow() {
      return span().firstRow();
    }

    @Override
    public RowCursor open() {
      FileScan.Span span = span();
      List<LineBlock> rows = stretch.takeRows();
      return rows == null
          ? DelimitedSource.this.open(span.start(), span.end())
          : cursor(LineBlock.recordsOf(rows));
    }

    @Override
    public @Nullable List<SourceBatch> batches() {
      span();
      return batchesOf(stretch.takeRows());
    }

    private FileScan.Span span() {
      FileScan.Span span = stretch.span();
      if (!table.holds()) {
        throw new TypesChangedException();
      }
      return span;
    }
  }

  private RowCursor open(long start, long end) {
    Tokenizer tokenizer = new Tokenizer(text.open(start), layout.dialect());
    return cursor(
        () -> {
          while (tokenizer.position() < end) {
            Cells cells = tokenizer.next();
            if (cells == null
                || ((columns.size() == 1 || !cells.isBlank()) && !layout.passesOver(cells))) {
              return cells;
            }
          }
          return null;
        });
  }

  private RowCursor cursor(Supplier<@Nullable Cells> records) {
    return new RowCursor() {
      private byte[] last = new byte[0];

      @Override
      public @Nullable Reading next() {
        Cells cells = records.get();
        if (cells == null) {
          return null;
        }
        last = cells.bytes();
        return read(cells);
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
