package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import io.refinery.engine.value.Json;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitStepsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      split_user_agent => Newsreader => "v_browser":null,"v_browser_version":null,"v_os":null
      split_url => /a/b.png?w=2#top => "v_host":null,"v_port":null,"v_path":"/a/b.png","v_query":"w=2","v_fragment":"top"
      split_money => £ (3.50) => "v_amount":-3.50,"v_currency":"£"
      split_money => 8,25- EUR => "v_amount":-8.25,"v_currency":"EUR"
      split_money => 8.25- => "v_amount":-8.25,"v_currency":null
      """)
  void givesThePartsThatAValueHasAndNullForTheRest(String op, String value, String parts) {
    assertThat(Trial.run("- {op: " + op + ", column: v}", Json.write(Map.of("v", value))).output)
        .singleElement()
        .asString()
        .contains(parts);
  }
}
