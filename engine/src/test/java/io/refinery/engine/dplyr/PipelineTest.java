package io.refinery.engine.dplyr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison with R cannot show, and a few of its results for builds without R. */
class PipelineTest {
  private static final Column[] COLUMNS = {
    new Column("g", Type.STRING), new Column("x", Type.INTEGER), new Column("y", Type.DECIMAL)
  };
  private static final Datasets TOWNS =
      Datasets.of(
          Map.of(
              "towns",
              Trial.dataset(
                  "{\"g\":\"a\",\"x\":10}", "{\"g\":null,\"x\":20}", "{\"g\":\"z\",\"x\":30}")));
  private static final String[] ROWS = {
    "{\"g\":\"b\",\"x\":3}",
    "{\"g\":null,\"x\":5}",
    "{\"g\":\"a\",\"x\":null}",
    "{\"g\":\"b\",\"x\":1}"
  };

  static String step(String code) {
    return "- {op: dplyr, code: " + Json.write(code) + "}";
  }

  private static Plan onTopic(String code, RowSchema rowSchema) {
    return Plan.compile(Flow.parse(Trial.flow(step(code))), rowSchema, Environment.stream(TOWNS));
  }

  private static String table(String code) {
    RowSchema rowSchema = new RowSchema(List.of(COLUMNS).subList(0, 2), RowSchema.Extent.NAMED);
    Trial trial = Trial.run(Trial.flow(step(code)), rowSchema, TOWNS, ROWS);
    assertThat(trial.rejects).isEmpty();
    return String.join(" ", trial.output).replace("\"", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '@',
      textBlock =
          """
          round(2.5) + round(0.15, 1) => 2.1
          -7L %/% 2L => -4
          -7 %% 2 => 1
          1L %/% 0L => NA
          -2^2 => -4
          1 / 0 => Inf
          0.1 + 0.2 == 0.3 => FALSE
          1 / 3 => 0.333333333333333
          100000 => 1e+05
          123456 => 123456
          NA & FALSE => FALSE
          NA | FALSE => NA
          7L %/% -1L + abs(-2L) * 3L => -1
          startsWith("abc", "ab") & !endsWith("abc", "b") => TRUE
          endsWith(NA_character_, "a") => NA
          case_when(NA ~ "a", 1 < 2 ~ "b") => b
          NA %in% c(1, NA) => TRUE
          !1 %in% 2:3 => TRUE
          as.integer("3.9") => 3
          as.numeric("abc") => NA
          gsub("b*", "X", "abc") => XaXcX
          sub("a|ab", "", "abc") => c
          9007199254740993 == 9007199254740992 => FALSE
          """)
  void worksOutValuesAsRDoes(String expression, String text) {
    assertThat(Trial.run(step("transmute(v = paste(" + expression + "))"), "{}").output)
        .containsExactly("{\"v\":\"" + text + "\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '@',
      textBlock =
          """
          filter(g != "a") => {g:b,x:3} {g:b,x:1}
          group_by(g) %>% summarise(s = sum(x), t = sum(s)) => {g:a,s:null,t:null} {g:b,s:4,t:4} {g:null,s:5,t:5}
          group_by(g) |> transmute(d = x - mean(x)) => {g:b,d:1.0} {g:null,d:0.0} {g:a,d:null} {g:b,d:-1.0}
          transmute(l = lead(x), c = cumsum(x), r = min_rank(x)) => {l:5,c:3,r:2} {l:null,c:8,r:3} {l:1,c:null,r:null} {l:null,c:null,r:1}
          arrange(desc(x)) %>% select(x) => {x:5} {x:3} {x:1} {x:null}
          group_by(g) %>% slice_min(x) => {g:b,x:1} {g:null,x:5}
          filter(x > 9) %>% summarise(n(), median(x)) => {n():0,median(x):null}
          right_join(towns, by = join_by(g)) => {g:null,x.x:5,x.y:20} {g:a,x.x:null,x.y:10} {g:z,x.x:null,x.y:30}
          df %>% count(g, sort = TRUE) %>% slice_head() # the commonest => {g:b,n:2}
          """)
  void givesTheTablesThatRGives(String code, String rows) {
    assertThat(table(code)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '@',
      textBlock =
          """
          filter(x > 1) %>% pivot_longer(x) => pivot_longer => the verb pivot_longer() is not supported
          mutate(z = 1 + nchr(g)) => nchr => did you mean nchar()?
          summarise(m = mean(x, trim = 0.1)) => trim => the argument trim of mean() is not supported
          summarise(m = sum(x, y)) => y => too many arguments
          mutate(z = 1, .keep = 1) => .keep => the argument .keep of mutate() is not supported
          sample_n(1, replace = TRUE) => replace => the argument replace of sample_n() is not supported
          filter(x = 1) => x => to compare, write ==
          filter(x<-1) => <- => assignment
          filter(x > 1 && y > 1) => x > 1 => write &
          filter(xx > 1) => xx => there is no column
          mutate(z = g + 1) => g => g is text, but a number is needed
          mutate(X = 1) => X => names must differ in more than case
          mutate(z = ifelse(n() > 1, x, 0)) => ifelse(n() > 1, x, 0) => the first row's result
          summarise(z = x + 1) => x + 1 => a value for each row
          summarise(z = sum(x[y > 0])) => [ => indexing
          filter(x %like% 1) => x %like% 1 => the operator %like% is not supported
          filter(grepl('(?=a)', g, perl = TRUE)) => '(?=a)' => no look-ahead
          select(g) %>% filter(x > 1) => x => left it out
          """)
  void refusesByNameAndPlace(String code, String marked, String message) {
    RowSchema rowSchema = new RowSchema(List.of(COLUMNS), RowSchema.Extent.NAMED);
    List<Problem> problems =
        new DplyrEditor(rowSchema, Environment.bounded(TOWNS), List.of()).check(code).problems();
    assertThat(problems).hasSize(1);
    assertThat(code.substring(problems.get(0).span().start(), problems.get(0).span().end()))
        .isEqualTo(marked);
    assertThat(Trial.refusal(step(code), COLUMNS)).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          arrange(x) => run on a file
          distinct(x) => deduplicate
          group_by(g) %>% summarise(n = n()) => aggregate step
          count(g) => aggregate step
          mutate(z = x - mean(x)) => aggregate step
          mutate(across(everything(), mean)) => aggregate step
          mutate(z = lag(x)) => lag and running steps
          slice_max(x) => filter()
          full_join(towns, by = "g") => left_join()
          mutate_if(is.numeric, abs) => declare their types
          """)
  void refusesOnATopicWithTheAlternative(String code, String fix) {
    assertThatThrownBy(() -> onTopic(code, RowSchema.UNKNOWN))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.problems().get(0).fix()).contains(fix));
  }

  @Test
  void makesOneRowStageOfEachVerbOnATopicWhateverTheSchema() {
    String code =
        "group_by(g) %>% mutate(across(starts_with('y'), abs), z = 1) %>% select(-x) %>% left_join(towns, by = 'g')";
    for (RowSchema rowSchema :
        List.of(RowSchema.UNKNOWN, new RowSchema(List.of(COLUMNS), RowSchema.Extent.NAMED))) {
      assertThat(onTopic(code, rowSchema).stages())
          .hasSize(4)
          .allMatch(stage -> stage.action() instanceof RowAction);
    }
  }

  @Test
  void selectsFromEachRecordsOwnFieldsAndLeavesTheRestAsItCame() {
    Trial trial =
        Trial.run(
            step(
                "mutate(across(starts_with('a'), toupper)) %>% select(-ends_with('2')) %>% rename(q = p)"),
            "{\"a1\":\"x\",\"a2\":\"y\",\"p\":1.50}",
            "{\"b\":1e2,\"ab\":\"z\"}");
    assertThat(trial.output)
        .containsExactly("{\"a1\":\"X\",\"q\":1.50}", "{\"b\":1e2,\"ab\":\"Z\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"summarise_all(max)", "mutate_if(is.numeric, abs)", "left_join(towns)"})
  void trustsAFileThatIsNotAtHandButGivesNoWrongRow(String code) {
    Trial trial =
        Trial.run(Trial.flow(step(code + " %>% filter(x > 0)")), RowSchema.UNKNOWN, TOWNS, ROWS);
    assertThat(trial.rejects).hasSize(ROWS.length);
    assertThat(trial.output).isEmpty();
  }

  @Test
  void rejectsOnlyTheRowWhoseValueDoesNotFit() {
    String[] rows = {"{\"x\":1}", "{\"x\":\"one\"}", "{\"x\":3}"};
    Trial trial = Trial.run(step("mutate(y = x / sum(x))"), rows);
    assertThat(trial.output).containsExactly("{\"x\":1,\"y\":0.25}", "{\"x\":3,\"y\":0.75}");
    assertThat(trial.rejects).containsExactly(new Reject("dplyr", null, "\"one\" is not a number"));
    assertThat(
            Trial.run("- {op: dplyr, on_error: clear, code: transmute(y = x * 2L)}", rows).output)
        .containsExactly("{\"y\":2}", "{\"y\":null}", "{\"y\":6}");
  }

  @Test
  void leavesOddFieldNamesThatItDoesNotTouch() {
    assertThat(Trial.run(step("select(-x)"), "{\"a\":1,\"A\":2,\"\":3,\"x\":4}").output)
        .containsExactly("{\"a\":1,\"A\":2,\"\":3}");
    assertThat(Trial.run(step("rename(b = x)"), "{\"B\":1,\"x\":4}").reasons())
        .containsExactly("there is already a column \"b\"");
  }

  @Test
  void samplesTheSameRowsOnEveryRun() {
    String[] rows =
        IntStream.range(0, 100).mapToObj(i -> "{\"i\":" + i + "}").toArray(String[]::new);
    List<String> sample = Trial.run(step("sample_n(10)"), rows).output;
    assertThat(sample)
        .hasSize(10)
        .doesNotHaveDuplicates()
        .isSubsetOf(rows)
        .isNotEqualTo(List.of(rows).subList(0, 10));
    assertThat(Trial.run(step("sample_frac(0.1)"), rows).output).isEqualTo(sample);
  }

  @Test
  void sumsUpMoreGroupsThanItHolds() {
    int groups = 9_000;
    String[] rows =
        IntStream.range(0, groups * 2)
            .mapToObj(i -> "{\"g\":" + i % groups + ",\"x\":" + i + "}")
            .toArray(String[]::new);
    assertThat(
            Trial.run(
                    step(
                        "group_by(g) %>% summarise(d = last(x) - first(x), n = n_distinct(x)) %>% count(d, n)"),
                    rows)
                .output)
        .containsExactly("{\"d\":9000,\"n\":2,\"nn\":9000}");
  }

  @Test
  void makesAStreamingUpsertSayWhatBecomesOfFilteredKeys() {
    String flow =
        "name: f\nsource: {topic: t}\nsteps:\n%s\ntargets: [{connection: c, table: t, mode: upsert, keys: [x]}]";
    for (String code : List.of("filter(x > 1)", "filter(if_any(everything(), is.na))")) {
      assertThatThrownBy(
              () ->
                  Plan.compile(
                      Flow.parse(flow.formatted(step(code))),
                      RowSchema.UNKNOWN,
                      Environment.stream(TOWNS)))
          .hasMessageContaining("stops passing step \"dplyr\"");
    }
  }
}
