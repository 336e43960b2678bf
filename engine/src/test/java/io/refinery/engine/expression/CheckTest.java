package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  static final ExpressionEditor EDITOR =
      new ExpressionEditor(
          new RowSchema(
              List.of(
                  new Column("qty", Type.INTEGER),
                  new Column("unit_price", Type.DECIMAL),
                  new Column("name", Type.STRING),
                  new Column("Total Cost", Type.DOUBLE),
                  new Column("day", Type.DATE),
                  new Column("weight", Type.STRING, null, null, "t.b.d."),
                  new Column("extra", Type.ANY)),
              RowSchema.Extent.NAMED),
          (Node.Mapping) Documents.parse("{limits: {most: 10}}"),
          null);

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '§',
      textBlock =
          """
      qty * 2 → INTEGER
      qty / 2 → DECIMAL
      qty * `Total Cost` → DOUBLE
      qty + extra → ANY
      name + qty → STRING
      weight + ' kg' → STRING
      round(unit_price, 1) → DECIMAL
      if(qty > 1, qty, null) → INTEGER
      if(qty > 1, qty, 0.5) → DECIMAL
      coalesce(qty, 'none') → ANY
      date_add(day, 1, 'week') → DATE
      parse_date(name, 'dd.MM.yyyy') → DATE
      parse_date(name, 'epoch_millis') → TIMESTAMP
      day >= '2026-01-31' and qty == '5' → BOOLEAN
      """)
  void knowsTheTypeBeforeAnyRowIsRead(String expression, Type type) {
    assertThat(EDITOR.check(expression)).isEqualTo(new ExpressionEditor.Verdict(type, List.of()));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '§',
      textBlock =
          """
      1 + qtty → qtty → did you mean "qty"?
      coalesec(qty, 1) → coalesec → did you mean "coalesce"?
      sum(qty) → sum → aggregate step
      round() → round() → write round(number, [digits: integer])
      name == 5 → name → {op: convert, column: name, to: decimal}
      5 < weight → weight → such as "t.b.d."
      qty + weight → weight → "t.b.d.", so + would join
      weight + name → weight → convert
      weight * 2 → weight → "t.b.d."
      qty in (1, 'two') → 'two' → cannot be compared
      day > '31/01/2026' → '31/01/2026' → write it like '2026-01-31'
      day + 1 → day → date_add
      if(qty, 1, 2) → qty → true or false is needed
      name || 'x' → name → true or false is needed
      greatest(qty, name) → name → cannot be compared
      name.first → name → to: object
      matches(name, '(?=a)') → '(?=a)' → look-ahead
      matches(name, '((a{999}){999}){999}') → '((a{999}){999}){999}' → too large
      format_date(day, 'YYYY-MM') → 'YYYY-MM' → a year is yyyy
      date_trunc(day, 'days') → 'days' → did you mean "day"?
      hour(day, 'Europe/Berlim') → 'Europe/Berlim' → Europe/Berlin
      column(name) → name → before any row is read
      key('Constants.limits.mots') → key('Constants.limits.mots') → did you mean "most"?
      $col → $col → here there is none
      Total Cost * 2 → Cost → `Total Cost`
      1 < qty <= 3 → <= → cannot follow
      name == 'abc → 'abc → never closed
      (qty + 1 → 1 → ")" must follow
      qty ^ 2 → ^ → pow(
      2nd + 1 → 2nd → backticks
      """)
  void pointsAtTheFaultAndSaysWhatToDo(String expression, String marked, String advice) {
    assertThat(EDITOR.check(expression).problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(expression.substring(problem.span().start(), problem.span().end()))
                  .isEqualTo(marked);
              assertThat(problem.message() + " " + problem.fix()).contains(advice);
            });
  }

  @Test
  void marksTheFaultInsideTheFlowsOwnText() {
    assertThat(
            Trial.refusal(
                "- {op: filter, keep: \"qty > 1 and prise > 2\"}",
                new Column("qty", Type.INTEGER),
                new Column("price", Type.DECIMAL)))
        .startsWith("flow.yaml:4:35: step \"filter\": there is no column \"prise\" here")
        .contains(" ^^^^^\n");
  }
}
