package io.refinery.connectors.delimited;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.OutputColumns;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads records that are each one line of delimited text, whose cells are all text. They are named
 * by the source's columns in order, by a header in each record, or else by their places. One reader
 * serves one thread.
 */
public final class DelimitedRecords implements FieldsReader {
  private static final String PLACE = "column_";

  private final Dialect dialect;
  private final Set<String> nulls;
  private final boolean hasHeader;
  private final boolean pads;
  private final @Nullable Shape declared;
  private final ShapeCache shapes = new ShapeCache();
  private final ByteSink spelling = new ByteSink(256);

  /** Throws an {@link IllegalArgumentException} for options that no record can be read with. */
  public DelimitedRecords(Format format, ReadOptions options) {
    String delimiter = delimiter(format, options.delimiter());
    String quote = Objects.requireNonNullElse(options.quote(), "\"");
    if (quote.length() > 1 || quote.chars().anyMatch(c -> c >= 0x80 || c < ' ')) {
      throw new IllegalArgumentException("a quote is one ASCII sign, or \"\" for none");
    } else if (delimiter.isEmpty()
        || delimiter.contains("\n")
        || delimiter.contains("\r")
        || (!quote.isEmpty() && delimiter.contains(quote))) {
      throw new IllegalArgumentException(
          "a delimiter is some text without a line break or the quote");
    } else if (options.header() != null && options.header().count() > 1) {
      throw new IllegalArgumentException("a record's header is one line");
    }
    dialect = new Dialect(delimiter, quote.isEmpty() ? Dialect.NO_QUOTE : quote.charAt(0));
    nulls = Set.copyOf(Objects.requireNonNullElse(options.nulls(), List.of()));
    hasHeader = options.header() != null && options.header().count() == 1;
    pads = Boolean.TRUE.equals(options.pad());
    List<String> names = List.copyOf(options.columns().keySet());
    declared =
        hasHeader || names.stream().allMatch(name -> name.matches(PLACE + "[0-9]+"))
            ? null
            : Shape.of(names);
  }

  /** The text between cells that an option stands for. */
  public static String delimiter(Format format, @Nullable String option) {
    if (option == null) {
      return format == Format.TSV ? "\t" : ",";
    }
    return option.equalsIgnoreCase("tab") || option.equals("\\t") ? "\t" : option;
  }

  /** The columns, if the source's options name them. */
  public @Nullable RowSchema rowSchema() {
    return declared == null
        ? null
        : new RowSchema(
            declared.names().stream().map(name -> new Column(name, Type.STRING)).toList(),
            RowSchema.Extent.NAMED);
  }

  @Override
  public Reading read(byte[] record) {
    ByteWindow text = new ByteWindow(record);
    if (text.at(0) == 0xEF && text.at(1) == 0xBB && text.at(2) == 0xBF) {
      // The first line of a file brings its byte order mark.
      text.advance(3);
    }
    Tokenizer lines = new Tokenizer(text, dialect);
    Cells header = hasHeader ? lines.next() : null;
    Cells cells = lines.next();
    if (cells == null) {
      return new Reading.Unreadable(header == null ? "it is empty" : "no row follows its header");
    }
    String fault = header != null && header.fault() != null ? header.fault() : cells.fault();
    if (fault != null) {
      return new Reading.Unreadable(Utf8.isValid(record) ? fault : "it is not text in UTF-8");
    }
    for (Cells more = lines.next(); more != null; more = lines.next()) {
      if (more.bytes().length > 0) {
        return new Reading.Unreadable(
            "it has several lines; if the first names the columns, give the source header: true");
      }
    }
    Shape shape = declared != null ? declared : shapeOf(header, cells);
    if (cells.size() > shape.size()
        ? !cells.isBlankFrom(shape.size())
        : cells.size() < shape.size() && !pads) {
      return new Reading.Unreadable(
          "it has %d cells, and %s %d columns"
              .formatted(
                  cells.size(),
                  header == null ? "the source names" : "its header has",
                  shape.size()));
    } else if (header != null && Set.copyOf(shape.names()).size() < shape.size()) {
      return new Reading.Unreadable("its header has a name twice");
    } else if (declared != null
        && IntStream.range(0, shape.size())
            .allMatch(cell -> shape.name(cell).equals(cells.text(cell)))) {
      return new Reading.Unreadable("it is the names of the columns, and no row");
    }
    return new TextCells(cells, shape, nulls, record);
  }

  private Shape shapeOf(@Nullable Cells header, Cells cells) {
    spelling.clear();
    return shapes.of(
        header == null ? spelling.putNumber(cells.size()) : spelling.put(header.bytes()),
        () ->
            Shape.of(
                IntStream.range(0, header == null ? cells.size() : header.size())
                    .mapToObj(
                        cell ->
                            header == null || header.stripped(cell).isEmpty()
                                ? PLACE + (cell + 1)
                                : header.stripped(cell))
                    .toList()));
  }

  /** Writes the columns at these positions as one line without its end, or says why it cannot. */
  public static @Nullable Failure write(Row row, int[] positions, char delimiter, ByteSink out) {
    for (int place = 0; place < positions.length; place++) {
      String text = positions[place] == Shape.ABSENT ? null : row.text(positions[place]);
      if (place > 0) {
        out.put(delimiter);
      }
      if (text != null && !Text.isWellFormed(text)) {
        return OutputColumns.halfCharacterIn(row.shape().name(positions[place]));
      } else if (text != null) {
        DelimitedSink.writeText(text, delimiter, out, false);
      }
    }
    return null;
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record TextCells(Cells cells, Shape shape, Set<String> nulls, byte[] bytes)
      implements Fields {
    @Override
    public @Nullable Object value(int field) {
      String text = cells.text(field);
      return text == null || nulls.contains(text) ? null : text;
    }

    @Override
    public boolean isText() {
      return true;
    }
  }
}
