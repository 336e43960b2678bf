package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Span;
import io.refinery.engine.Trial;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestedEditingTest {
  private static final List<Row> ROWS =
      Trial.rows(
          "{\"user\":{\"full name\":\"a\",\"geo\":{\"lat\":1}},\"items\":[{\"sku\":\"a\",\"parts\":[{\"weight\":1}]}]}");
  private static final RowSchema KNOWN =
      ContentsSurvey.sampled(RowSchema.UNKNOWN.including(ROWS), ROWS);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      user.                                  | `full name` geo
      user.geo.l                             | lat
      items[*].                              | sku parts
      items[-1].parts[0].                    | weight
      map(items, i -> i.sk                   | sku
      any(items[*].parts[*], p -> p.         | weight
      map(items, i -> map(i.parts, p -> p.   | weight
      map(items, each -> eac                 | each
      weig                                   | items[*].parts[*].weight
      """)
  void fieldsAreCompleted(String typed, String offered) {
    ExpressionEditor editor =
        new ExpressionEditor(KNOWN, new Node.Mapping(List.of(), new Span(0, 0)), null);

    assertThat(
            editor.complete(typed, typed.length()).stream()
                .map(Completion::insert)
                .collect(Collectors.joining(" ")))
        .isEqualTo(offered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      user.full name | user.`full name` == 'a'
      items[0].sku   | items[0].sku == 'a'
      items[*].sku   | any(items[*].sku, item -> item == 'a')
      """)
  void aConditionOnAPathGoesFromItsFormToAnExpressionAndBack(String path, String expression) {
    ConditionForm form = new ConditionForm(false, List.of(Clause.of(path, ColumnTest.IS, "a")));

    assertThat(form.write(KNOWN)).isEqualTo(expression);
    assertThat(ConditionForm.read(expression)).isEqualTo(form);
  }
}
