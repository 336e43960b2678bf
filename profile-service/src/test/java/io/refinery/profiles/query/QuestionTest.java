package io.refinery.profiles.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.connection.ConnectionUrls;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionTest {
  private static final Instant NOW = Instant.parse("2026-01-31T09:30:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                       | ..31T08 any   | 31T08.. any
          from=2026-01-31T05:10:00Z                | ..31T05 any   | 31T05.. any
          from=2026-01-31 07:00+02:00              | ..31T05 any   | 31T05.. any
          from=3h&baseline_from=2026-01-30         | 30T00..31T06 any | 31T06.. any
          to=2026-01-30                            | ..29T23 any   | 29T23..30T00 any
          version=2                                | .. 1          | .. 2
          baseline_version=1                       | .. 1          | .. 3
          baseline_version=1&from=1h               | .. 1          | 31T08.. any
          """)
  void fillsInWhatIsCompared(String query, String baseline, String current) {
    ProfileQuery.Comparison sides = question(query).comparison(3);
    assertThat(List.of(shown(sides.baseline()), shown(sides.current())))
        .containsExactly(baseline, current);
  }

  @ParameterizedTest
  @CsvSource({
    "from=2026-02-30,is not a time",
    "from=1h&to=2h,before it starts",
    "version=x,takes a whole number"
  })
  void saysWhatIsWrong(String query, String message) {
    assertThatThrownBy(() -> question(query).selection())
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining(message);
  }

  private static ProfileQuery question(String query) {
    return new ProfileQuery(ConnectionUrls.options("?" + query), NOW);
  }

  private static String shown(BucketFilter selection) {
    return shown(selection.from())
        + ".."
        + shown(selection.to())
        + " "
        + Objects.toString(selection.version(), "any");
  }

  private static String shown(Instant time) {
    return time.equals(Instant.MIN) || time.equals(Instant.MAX)
        ? ""
        : time.toString().substring(8, 13);
  }
}
