package io.refinery.engine.steps.columns;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.row.Column;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenameTest {
  @ParameterizedTest
  @CsvSource({
    "HTTPStatusCode, SNAKE_CASE, http_status_code",
    "imageURLs, SNAKE_CASE, image_urls",
    "address2Line, KEBAB_CASE, address2-line",
    "' Größe (cm) ', CAMEL_CASE, größeCm",
    "first_name, PASCAL_CASE, FirstName",
    "firstName, TITLE_CASE, First Name",
    "%, SNAKE_CASE, %",
    "名前 1, SNAKE_CASE, 名前_1"
  })
  void stylesSpellNames(String name, NameStyle style, String expected) {
    assertThat(style.apply(name)).isEqualTo(expected);
  }

  @Test
  void refusesARuleThatGivesTwoColumnsOneName() {
    assertThat(
            Trial.refusal(
                "- {op: rename, style: snake_case}",
                new Column("Unit Price", Type.ANY),
                new Column("unitPrice", Type.ANY)))
        .contains("\"Unit Price\" and \"unitPrice\" would both be called \"unit_price\"");
  }

  @Test
  void changesOnlyTheCaseOfANameAndLeavesTheTwinsOfTheInput() {
    assertThat(Trial.run("- {op: rename, column: id, to: ID}", "{\"id\":1,\"x\":2,\"X\":3}").output)
        .containsExactly("{\"ID\":1,\"x\":2,\"X\":3}");
  }

  @Test
  void appliesARuleOnlyToTheColumnsNamed() {
    assertThat(Trial.run("- {op: rename, columns: [a], prefix: old_}", "{\"a\":1,\"b\":2}").output)
        .containsExactly("{\"old_a\":1,\"b\":2}");
  }
}
