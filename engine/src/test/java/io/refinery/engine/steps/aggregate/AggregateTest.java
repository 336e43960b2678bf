package io.refinery.engine.steps.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AggregateTest {
  private static Trial run(String steps, String... rows) {
    return Trial.run(
        steps, Stream.of(rows).map(row -> row.replace('\'', '"')).toArray(String[]::new));
  }

  private static List<String> output(Trial trial) {
    return trial.output.stream().map(row -> row.replace('"', '\'')).toList();
  }

  @Test
  void emptyInputGivesOneRowOnlyWithoutGroups() {
    assertThat(output(run("- {op: aggregate, values: {n: count(), total: sum(v)}}")))
        .containsExactly("{'n':0,'total':null}");
    assertThat(run("- {op: aggregate, by: k, values: {n: count()}}").output).isEmpty();
  }

  @Test
  void aRejectedRowCountsInNoValueAndMakesNoGroup() {
    Trial trial =
        run(
            "- {op: aggregate, by: k, values: {n: count(), total: sum(v)}}",
            "{'k':'a','v':'three'}",
            "{'k':'b','v':1}",
            "{'k':'b','v':[]}");
    assertThat(output(trial)).containsExactly("{'k':'b','n':1,'total':1}");
    assertThat(trial.rejects).extracting(Reject::column).containsExactly("v", "v");
    assertThat(trial.aggregated).isEqualTo(1);
  }

  @Test
  void onErrorSkipsABadArgumentAndFillsAFailedResult() {
    Trial trial =
        run(
            "- {op: aggregate, values: {n: count(), q: 1 / sum(v)}, on_error: {value: -1}}",
            "{'v':'three'}",
            "{'v':0}");
    assertThat(output(trial)).containsExactly("{'n':2,'q':-1}");
  }

  @Test
  void aGroupWhoseValueFailsIsRejectedAlone() {
    Trial trial =
        run("- {op: aggregate, by: k, values: {q: k / sum(v)}}", "{'k':1,'v':0}", "{'k':6,'v':2}");
    assertThat(output(trial)).containsExactly("{'k':6,'q':3}");
    assertThat(trial.rejects).containsExactly(new Reject("aggregate", "q", "division by zero"));
  }

  @Test
  void hoppingWindowsEachCountTheRow() {
    Trial trial =
        run(
            """
            - {op: aggregate, window: {size: 2m, every: 1m, time: at}, values: {n: count()}}
            - {op: drop, column: window_end}
            """,
            "{'at':'1969-12-31T23:59:30Z'}",
            "{'at':'1970-01-01T00:00:00Z'}");
    assertThat(output(trial))
        .containsExactly(
            "{'window_start':'1969-12-31T23:58:00Z','n':1}",
            "{'window_start':'1969-12-31T23:59:00Z','n':2}",
            "{'window_start':'1970-01-01T00:00:00Z','n':1}");
  }

  @Test
  void aRowThatComesLaterCanJoinTwoSessions() {
    Trial trial =
        run(
            "- {op: aggregate, by: u, window: {gap: 10m, time: at}, values: {v: list(v)}}",
            "{'u':1,'v':1,'at':'2026-01-01T09:15:00Z'}",
            "{'u':1,'v':2,'at':'2026-01-01T09:25:00Z'}",
            "{'u':1,'v':3,'at':'2026-01-01T09:00:00Z'}",
            "{'u':2,'v':4,'at':'2026-01-01T09:20:00Z'}",
            "{'u':1,'v':5,'at':'2026-01-01T09:08:00Z'}");
    assertThat(output(trial))
        .containsExactly(
            "{'u':1,'window_start':'2026-01-01T09:00:00Z','window_end':'2026-01-01T09:25:00Z','v':[1,3,5]}",
            "{'u':1,'window_start':'2026-01-01T09:25:00Z','window_end':'2026-01-01T09:35:00Z','v':[2]}",
            "{'u':2,'window_start':'2026-01-01T09:20:00Z','window_end':'2026-01-01T09:30:00Z','v':[4]}");
  }

  @Test
  void intoGivesEachRowItsOwnGroupsValuesPastLaterSteps() {
    Trial trial =
        run(
            """
            - {op: aggregate, by: k, into: own, values: {total: sum(v)}}
            - {op: drop, column: k}
            - {op: sort, by: v}
            - {op: formula, column: share, expression: "v / key('Constants.own.total')"}
            """,
            "{'k':'a','v':3,'x':1e2}",
            "{'k':'b','v':2}",
            "{'k':'a','v':1}");
    assertThat(output(trial))
        .containsExactly(
            "{'v':1,'share':0.25}", "{'v':2,'share':1}", "{'v':3,'x':1e2,'share':0.75}");
  }

  @Test
  void groupsCanBeSetAgainstTheWhole() {
    Trial trial =
        run(
            """
            - {op: aggregate, into: all, values: {total: sum(v)}}
            - {op: aggregate, by: k, values: {share: "sum(v) / key('Constants.all.total')"}}
            """,
            "{'k':'a','v':3}",
            "{'k':'b','v':1}");
    assertThat(output(trial)).containsExactly("{'k':'a','share':0.75}", "{'k':'b','share':0.25}");
  }

  @Test
  void aRejectedRowLeavesARunningTotalAlone() {
    Trial trial =
        run(
            "- {op: running, values: {total: sum(v), q: 6 / v}}",
            "{'v':1}",
            "{'v':'x'}",
            "{'v':0}",
            "{'v':2}");
    assertThat(output(trial)).containsExactly("{'v':1,'total':1,'q':6}", "{'v':2,'total':3,'q':3}");
    assertThat(trial.rejects).hasSize(2);
  }

  @Test
  void pivotKeepsApartValuesWhoseNamesWouldClash() {
    Trial trial =
        run(
            "- {op: pivot, by: k, column: c, value: count()}",
            "{'k':1,'c':'a'}",
            "{'k':1,'c':'A'}",
            "{'k':1,'c':'k'}",
            "{'k':1}",
            "{'k':1,'c':'null'}");
    assertThat(output(trial)).containsExactly("{'k':1,'a':1,'A_2':1,'k_2':1,'null':1,'null_2':1}");
  }

  @Test
  void pivotIsRefusedPastTheLimitOfColumns() {
    String[] rows =
        IntStream.rangeClosed(0, Limits.COLUMNS)
            .mapToObj(n -> "{'c':" + n + "}")
            .toArray(String[]::new);
    assertThatThrownBy(() -> run("- {op: pivot, column: c, value: count()}", rows))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("limit of 10000 columns");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          values: {t: v}                              | add it to by
          values: {t: sum(max(v))}                    | cannot stand inside another
          values: {t: sum()}                          | too few arguments
          values: {t: sum(k)}                         | a number
          values: {t: "percentile(v, 95)"}            | write the 95th as 0.95
          by: k, values: {K: count()}                 | have a column "K" already
          values: {t: count(), T: count()}            | a name of its own
          window: {time: k}                           | either size
          window: {time: k, size: 1h, every: 1s}      | limit of 1000
          window: {time: k, size: 1s, every: 1h}      | in no window
          window: {time: v, size: 1h}                 | to: timestamp
          values: {n: count(), half: n / 2}           | cannot read each other
          into: a.b, values: {t: count()}             | without dots
          """)
  void mistakesAreRefusedWithTheFix(String parameters, String expected) {
    assertThat(
            Trial.refusal(
                "- {op: aggregate, " + parameters + "}",
                new Column("k", Type.STRING),
                new Column("v", Type.INTEGER)))
        .contains(expected);
  }
}
