package io.refinery.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record that is one text, in the column {@code line}. */
public final class TextLine implements Fields {
  public static final Column COLUMN = new Column("line", Type.STRING);
  public static final RowSchema ROW_SCHEMA = new RowSchema(List.of(COLUMN), RowSchema.Extent.NAMED);

  private final byte[] bytes;

  private TextLine(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Reading read(byte[] bytes) {
    return Utf8.isValid(bytes)
        ? new TextLine(bytes)
        : new Reading.Unreadable("it is not text in UTF-8");
  }

  /** Whether a row has nothing but a line. */
  public static boolean isAllOf(Row row) {
    return row.shape().size() == 1 && row.shape().name(0).equals(COLUMN.name());
  }

  /** Writes the text of a row's only column, or says why not and writes nothing. */
  public static @Nullable Failure write(Row row, ByteSink out) {
    if (row.shape().size() != 1) {
      return new Failure(
          "text holds one column, and the row has %d; select one, or write another format"
              .formatted(row.shape().size()));
    }
    String text = Objects.requireNonNullElse(row.text(0), "");
    if (!Text.isWellFormed(text)) {
      return Failure.of(text, "holds half a character, which UTF-8 cannot");
    }
    out.put(text.getBytes(UTF_8));
    return null;
  }

  @Override
  public Shape shape() {
    return ROW_SCHEMA.shape();
  }

  @Override
  public Object value(int field) {
    return new String(bytes, UTF_8);
  }

  @Override
  public byte[] bytes() {
    return bytes;
  }
}
