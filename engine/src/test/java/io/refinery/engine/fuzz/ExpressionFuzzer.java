package io.refinery.engine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.Trial;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ValueCodec;
import java.util.List;

/** The expression parser, with completion, and the evaluation of whatever it passes. */
public final class ExpressionFuzzer {
  private static final Row ROW = Trial.rows(PathFuzzer.RECORD).get(0);
  private static final ExpressionEditor EDITOR =
      new ExpressionEditor(
          ContentsSurvey.sampled(RowSchema.UNKNOWN.including(List.of(ROW)), List.of(ROW)),
          (Node.Mapping) Documents.parse("{k: [1, x]}"),
          "l[*].b");

  private ExpressionFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    if (text.hashCode() % 16 == 0) {
      var unused = EDITOR.complete(text, Math.floorMod(text.hashCode() / 16, text.length() + 1));
    }
    Object value;
    try {
      value = EDITOR.compile(text).evaluate(ROW);
    } catch (Refusal refusal) {
      JsonFuzzer.same(refusal.render("expression", text).isEmpty(), false);
      return;
    }
    if (!(value instanceof Failure)) {
      // It takes nothing but a value.
      ValueCodec.write(value, new ByteSink(16));
    }
  }
}
