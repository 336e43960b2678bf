package io.refinery.service.editor;

import io.refinery.connectors.RowSink;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts an apostrophe before each cell and name of a CSV file that a spreadsheet would run. */
final class FormulaGuard implements RowSink {
  private static final Pattern FORMULA =
      Pattern.compile("(?!-\\d++(?:\\.\\d++)?\\z)(?:[\t\r\n]|[\\s\\h]*+[=+\\-@＝＋－＠])");

  private final RowSink sink;
  private final PerShape<Shape> shapes =
      new PerShape<>(shape -> Shape.of(shape.names().stream().map(FormulaGuard::asText).toList()));
  private long marked;

  FormulaGuard(RowSchema rowSchema, Function<RowSchema, RowSink> open) {
    marked = rowSchema.names().stream().filter(FormulaGuard::isFormula).count();
    sink =
        open.apply(
            new RowSchema(
                rowSchema.columns().stream()
                    .map(each -> each.withName(asText(each.name())))
                    .toList(),
                rowSchema.extent()));
  }

  private static boolean isFormula(String text) {
    return FORMULA.matcher(text).lookingAt();
  }

  private static String asText(String text) {
    return isFormula(text) ? "'" + text : text;
  }

  long marked() {
    return marked;
  }

  @Override
  public @Nullable Failure write(Row row) {
    Row safe = row.blank(shapes.of(row.shape()));
    for (int position = 0; position < row.shape().size(); position++) {
      if (row.get(position) instanceof String text && isFormula(text)) {
        safe.set(position, "'" + text);
        marked++;
      } else {
        safe.setFrom(position, row, position);
      }
    }
    return sink.write(safe);
  }

  @Override
  public void finish() {
    sink.finish();
  }

  @Override
  public void commit() {
    sink.commit();
  }

  @Override
  public void close() {
    sink.close();
  }
}
