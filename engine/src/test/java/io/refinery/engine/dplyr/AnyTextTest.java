package io.refinery.engine.dplyr;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any text gives a result or a refusal with its place. */
class AnyTextTest {
  private static final RowSchema HEADING =
      new RowSchema(
          List.of(
              new Column("g", Type.STRING),
              new Column("x", Type.INTEGER),
              new Column("y", Type.ANY)),
          RowSchema.Extent.NAMED);
  private static final Datasets DATASETS =
      Datasets.of(Map.of("g", Trial.dataset("{\"g\":\"a\",\"x\":1}")));
  private static final DplyrEditor EDITOR =
      new DplyrEditor(HEADING, Environment.bounded(DATASETS), List.of("g"));
  private static final List<String> ATOMS =
      List.of(
          "g",
          "x",
          "x",
          "y",
          "y",
          "1",
          "2L",
          "0",
          "0.5",
          "1e308",
          "Inf",
          "NaN",
          "NA",
          "TRUE",
          "'g'",
          "''",
          "'[a'",
          "NULL",
          ".",
          "mean",
          "is.numeric",
          "9223372036854775807");
  private static final List<String> OPERATORS =
      List.of(
          "+", "-", "*", "/", "^", "%%", "%/%", "%in%", "==", "<", "&", "|", "&&", ":", "~", "%>%");
  private static final List<String> SCRAPS =
      List.of(
          "(",
          ")",
          ",",
          "=",
          "`",
          "\"",
          "'",
          "\\",
          "#",
          "\n",
          "{",
          "}",
          "[",
          "$",
          "::",
          "if",
          "else",
          "function",
          "%",
          "😀",
          "\\u{110000}",
          "``",
          "-",
          "!",
          "~",
          " ");
  private static final List<String> FUNCTIONS =
      Stream.of(
              Subset.FUNCTIONS.keySet().stream(),
              Selection.PICKERS.stream().map(picker -> picker.signature().name()),
              Stream.of(
                  "across",
                  "across",
                  "c",
                  "list",
                  "vars",
                  "all_vars",
                  "join_by",
                  "-",
                  "~",
                  "!",
                  ""))
          .flatMap(names -> names)
          .toList();

  private final Random random = new Random(8);

  @Test
  void answersAnyTextAndBreaksOnNoRow() {
    int ran = 0;
    for (int i = 0; i < 20_000; i++) {
      String code = i % 4 == 0 ? damaged(pipeline()) : pipeline();
      try {
        ran += tryOut(code, i % 3 == 0 ? HEADING.opened() : HEADING) ? 1 : 0;
      } catch (RuntimeException defect) {
        throw new AssertionError(code, defect);
      }
    }
    assertThat(ran).isGreaterThan(1_000);
  }

  @Test
  void refusesWhatIsTooDeepOrUnfoldsTooFar() {
    assertThat(EDITOR.check("filter(" + "(".repeat(90) + "x > 1" + ")".repeat(91)).problems())
        .isEmpty();
    assertThat(EDITOR.check("mutate(z = x" + " + x".repeat(290) + ")").problems()).isEmpty();
    assertThat(fault("filter(" + "(".repeat(50_000))).contains("100 levels");
    assertThat(fault("filter(" + "!".repeat(50_000) + "x)")).contains("100 levels");
    assertThat(fault("mutate(z = x" + " + x".repeat(50_000) + ")")).contains("300 operators");
    assertThat(fault("ungroup()" + " %>% ungroup".repeat(10_000))).contains("300 operators");
    assertThat(fault("filter(x %in% 1:1e12)")).contains("unfolds");
    assertThat(fault("filter(" + "if_any(everything(), ~ ".repeat(30) + "TRUE" + ")".repeat(31)))
        .contains("unfolds");
    assertThat(fault("mutate(z = x" + " + lag(x)".repeat(250) + ")")).contains("200 times");
  }

  private static String fault(String code) {
    return EDITOR.check(code).problems().get(0).message();
  }

  private boolean tryOut(String code, RowSchema rowSchema) {
    if (random.nextInt(10) == 0) {
      EDITOR.complete(code, random.nextInt(code.length() + 1));
    }
    List<Problem> problems =
        new DplyrEditor(rowSchema, EDITOR.environment(), List.of()).check(code).problems();
    for (Problem problem : problems) {
      assertThat(problem.span().start()).as(code).isBetween(0, problem.span().end());
      assertThat(problem.span().end()).as(code).isLessThanOrEqualTo(code.length());
    }
    if (problems.isEmpty() && Text.isWellFormed(code)) {
      Trial trial =
          Trial.run(
              Trial.flow(PipelineTest.step(code)),
              rowSchema,
              DATASETS,
              "{\"g\":\"a\",\"x\":1,\"y\":2.5}",
              "{\"g\":\"a\",\"x\":null,\"y\":\"b\"}",
              "{\"x\":-3,\"y\":[1]}");
      assertThat(trial.reasons()).as(code).noneMatch(reason -> reason.contains("broke"));
    }
    return problems.isEmpty();
  }

  private String pipeline() {
    String verb =
        random.nextBoolean()
            ? pick(List.of("mutate", "summarise", "select"))
            : pick(List.copyOf(Subset.VERBS.keySet()));
    return (random.nextBoolean() ? "group_by(g) %>% " : "") + call(verb, 2);
  }

  private String call(String name, int depth) {
    return Stream.generate(
            () ->
                (random.nextInt(8) == 0 ? pick(List.of("z = ", "n = ", "by = ", "na.rm = ")) : "")
                    + expression(depth))
        .limit(random.nextBoolean() ? 1 : random.nextInt(4))
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private String expression(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 0 -> pick(ATOMS);
      case 1 -> expression(depth - 1) + " " + pick(OPERATORS) + " " + expression(depth - 1);
      default -> call(pick(FUNCTIONS), depth - 1);
    };
  }

  private String damaged(String code) {
    int at = random.nextInt(code.length());
    return code.substring(0, at)
        + pick(SCRAPS)
        + code.substring(Math.min(code.length(), at + random.nextInt(4)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
