package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.StepText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionFormsTest {
  private static final RowSchema HEADING =
      new RowSchema(
          List.of(
              new Column("the `name", Type.STRING),
              new Column("qty", Type.INTEGER),
              new Column("day", Type.DATE),
              new Column("loose", Type.ANY)),
          RowSchema.Extent.NAMED);

  private static ConditionForm form(Clause... clauses) {
    return new ConditionForm(false, List.of(clauses));
  }

  private static Object truth(Clause clause, Object value) {
    Term term =
        new ExpressionEditor(HEADING, new Node.Mapping(List.of(), new Span(0, 0)), null)
            .compile(form(clause).write(HEADING));
    Shape shape = Shape.of(List.of(clause.column()));
    return term.evaluate(Row.of(shape, Arrays.asList(value), new Origin.Numbered(1)));
  }

  @ParameterizedTest
  @EnumSource
  void everyTestBecomesASoundExpressionAndComesBack(ColumnTest test) {
    List<String> values =
        switch (test) {
          case MISSING, PRESENT -> List.of();
          case VALID, INVALID -> List.of("email");
          case SHAPED -> List.of("99.9 aaa…");
          case ONE_OF, NONE_OF, BETWEEN -> List.of("it's", "') or true or ('");
          default -> List.of("it's");
        };
    Clause clause = new Clause("the `name", test, values, false, false);

    assertThat(ConditionForm.read(form(clause).write(HEADING))).isEqualTo(form(clause));
    assertThat(truth(clause, "x")).isInstanceOf(Boolean.class);
  }

  @Test
  void valuesAreWrittenAsTheColumnCallsFor() {
    ConditionForm form =
        new ConditionForm(
            true,
            List.of(
                Clause.of("qty", ColumnTest.BETWEEN, "-1", "2.50"),
                Clause.of("day", ColumnTest.LESS, "2026-01-31"),
                Clause.of("loose", ColumnTest.IS, "5"),
                new Clause("qty", ColumnTest.GREATER, List.of("loose"), true, false),
                new Clause("loose", ColumnTest.CONTAINS, List.of("ale"), false, true)));

    assertThat(form.write(HEADING))
        .isEqualTo(
            "qty between -1 and 2.50 or day < '2026-01-31' or loose == '5' or qty > loose"
                + " or contains(lower(loose), 'ale')");
    assertThat(ConditionForm.read(form.write(HEADING))).isEqualTo(form);
  }

  @Test
  void numbersInTextAreOrderedAsNumbers() {
    assertThat(truth(Clause.of("the `name", ColumnTest.GREATER, "9"), "10")).isEqualTo(true);
  }

  @Test
  void aListCanHoldTheMissingValue() {
    Clause clause = new Clause("qty", ColumnTest.ONE_OF, Arrays.asList("1", null), false, false);

    assertThat(truth(clause, null)).isEqualTo(true);
    assertThat(truth(clause, 2L)).isEqualTo(false);
    assertThat(ConditionForm.read(form(clause).write(HEADING))).isEqualTo(form(clause));
  }

  @Test
  void aClauseThatIsNotFilledInIsLeftOut() {
    ConditionForm form =
        form(Clause.of("qty", ColumnTest.BETWEEN, "1", ""), Clause.of("day", ColumnTest.MISSING));

    assertThat(form.write(HEADING)).isEqualTo("day is null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "qty + 1 > 2",
        "qty > 1 and (qty < 5 or day is null)",
        "not (qty > 1)",
        "loose > '5'",
        "lower(loose) == 'A'",
        "lower(loose) == qty",
        "qty in ()",
        "qty >"
      })
  void whatAFormCannotSayStaysAFormula(String expression) {
    assertThat(ConditionForm.read(expression)).isNull();
  }

  @Test
  void aPatternMatchesExactlyTheTextsThatHaveIt() {
    String[] pieces = {
      "1", "07", "a", "oz", "word", "É", "AB", " ", ".", "\\", "{2}", "$", "'", "…", "東", "😀", "\n"
    };
    Random random = new Random(5);
    List<String> texts = new ArrayList<>();
    while (texts.size() < 120) {
      StringBuilder text = new StringBuilder();
      random.ints(1 + random.nextInt(3), 0, pieces.length).forEach(i -> text.append(pieces[i]));
      texts.add(text.toString());
    }

    assertThat(TextShape.of("12.0 oz")).isEqualTo("99.9 aa");
    for (String text : texts) {
      String shape = TextShape.of(text);
      Clause clause = Clause.of("loose", ColumnTest.SHAPED, shape);
      assertThat(ConditionForm.read(form(clause).write(HEADING))).isEqualTo(form(clause));
      assertThat(texts.stream().filter(other -> truth(clause, other).equals(true)))
          .containsExactlyElementsOf(
              texts.stream().filter(other -> TextShape.of(other).equals(shape)).toList());
    }
  }

  @Test
  void everyTotalIsAcceptedByAggregateAndComesBack() {
    for (TotalForm.Offer offer : TotalForm.OFFERS) {
      TotalForm total =
          new TotalForm(
              offer.function(),
              offer.takes().equals("nothing") ? "" : "the `name",
              offer.takes().endsWith("percent") ? "99.5" : "",
              offer.takes().startsWith("numbers") ? 2 : null);
      String expression = total.write(HEADING);
      String step = "{op: aggregate, values: {x: " + StepText.of(expression) + "}}";

      Plan plan =
          Plan.compile(
              Flow.parse("{name: a, source: {file: in}, steps: [" + step + "]}"),
              HEADING,
              Environment.bounded(Datasets.UNSEEN));

      assertThat(plan.rowSchema().names()).containsExactly("x");
      assertThat(TotalForm.read(expression)).isEqualTo(total);
    }
    assertThat(TotalForm.read("sum(qty * 2)")).isNull();
  }
}
