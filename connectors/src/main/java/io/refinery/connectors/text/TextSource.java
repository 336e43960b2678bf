package io.refinery.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.RecordSurvey;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.RetypedFields;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The lines of a file, blank ones too. */
final class TextSource implements RowSource {
  private final TextFile text;
  private final int skipped;
  private final long end;
  private final TypeInference.Result survey;
  private final boolean retypes;

  TextSource(TextFile text, ReadOptions options) {
    this.text = text;
    skipped = Objects.requireNonNullElse(options.skip(), 0);
    end = options.footer() == null ? Long.MAX_VALUE : count(text) - options.footer();
    RecordSurvey lines = new RecordSurvey(options);
    lines.addAll(new Cursor(TextLine::read));
    survey = lines.result();
    retypes = options.types() == ReadOptions.Inference.INFER || options.nulls() != null;
  }

  private static long count(TextFile text) {
    long lines = 0;
    for (ByteWindow window = text.open(); window.skipLine(); ) {
      lines++;
    }
    return lines;
  }

  @Override
  public RowSchema rowSchema() {
    return retypes && !columns().isEmpty()
        ? survey.rowSchema(RowSchema.Extent.NAMED)
        : TextLine.ROW_SCHEMA;
  }

  @Override
  public List<TypedColumn> columns() {
    return survey.columns();
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public Charset encoding() {
    return text.charset();
  }

  @Override
  public RowCursor open() {
    return new Cursor(reader());
  }

  @Override
  public FieldsReader reader() {
    return retypes ? RetypedFields.reader(TextLine::read, columns()) : TextLine::read;
  }

  @Override
  public String asItCame(Fields record) {
    return Json.write(Map.of(TextLine.COLUMN.name(), new String(record.bytes(), UTF_8)));
  }

  @Override
  public void close() {
    text.file().close();
  }

  private final class Cursor implements RowCursor {
    private final ByteWindow window = text.open();
    private final FieldsReader reader;
    private long line;
    private byte[] last = new byte[0];

    Cursor(FieldsReader reader) {
      this.reader = reader;
      while (line < skipped && window.skipLine()) {
        line++;
      }
    }

    @Override
    public @Nullable Reading next() {
      if (line++ >= end || window.at(0) == ByteWindow.END) {
        return null;
      }
      int length = window.endOfLine(0);
      boolean isTooLong = window.at(length) == ByteWindow.TOO_FAR;
      last = isTooLong ? window.excerpt() : window.copy(length);
      window.skipLine();
      return isTooLong ? new Reading.Unreadable(ByteWindow.TOO_LONG) : reader.read(last);
    }

    @Override
    public String text() {
      return Utf8.show(last);
    }

    @Override
    public void close() {}
  }
}
