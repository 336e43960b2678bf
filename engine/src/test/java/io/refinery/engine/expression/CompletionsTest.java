package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CompletionsTest {
  /** What the text becomes with each offer; the cursor stands at the bar. */
  private static List<String> completed(String typed) {
    String text = typed.replace("|", "");
    return CheckTest.EDITOR.complete(text, typed.indexOf('|')).stream()
        .map(
            each ->
                text.substring(0, each.span().start())
                    + each.insert()
                    + text.substring(each.span().end()))
        .toList();
  }

  @Test
  void ranksStartsOfNamesFirstAndColumnsBeforeFunctions() {
    assertThat(completed("2 * q|")).containsExactly("2 * qty", "2 * quarter(");
    assertThat(completed("co|"))
        .containsExactly(
            "key('Constants.limits.most')",
            "coalesce(",
            "column(",
            "concat(",
            "contains(",
            "cos(",
            "`Total Cost`");
  }

  @Test
  void replacesTheWholeWordAndKeepsABracketThatIsThere() {
    assertThat(completed("upp|ir(name)")).containsExactly("upper(name)");
  }

  @Test
  void completesInsideQuotesOnlyWhereTheyHoldAName() {
    assertThat(completed("`tot| + 1")).containsExactly("`Total Cost` + 1");
    assertThat(completed("column('pri|')")).containsExactly("column('unit_price')");
    assertThat(completed("key('Constants.l|")).containsExactly("key('Constants.limits.most'");
    assertThat(completed("name == 'q|'")).isEmpty();
  }

  @Test
  void offersOperatorsAfterAValue() {
    assertThat(completed("qty b|")).containsExactly("qty between");
    assertThat(completed("qty not |"))
        .containsExactly("qty not between", "qty not in", "qty not like");
    assertThat(completed("qty is n|")).containsExactly("qty is null", "qty is not null");
    assertThat(completed("case when qty > 1 t|")).containsExactly("case when qty > 1 then");
  }

  @Test
  void showsAFunctionsSignature() {
    assertThat(CheckTest.EDITOR.complete("pad_l", 5))
        .extracting(Completion::detail)
        .containsExactly("pad_left(text, width: integer, [filler: text]) → text");
  }
}
