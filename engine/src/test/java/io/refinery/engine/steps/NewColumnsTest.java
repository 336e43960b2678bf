package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every step that adds a column. */
class NewColumnsTest {
  static Stream<String> stepsThatAddTaken() {
    return Stream.of(
        "{op: copy, column: a, into: taken}",
        "{op: trim, column: a, into: taken}",
        "{op: fill_missing, column: a, value: x, into: taken}",
        "{op: mask, column: a, into: taken, on_error: clear}",
        "{op: split, column: a, by: x, into: [free, taken]}",
        "{op: extract, column: a, pattern: ., into: taken}",
        "{op: concatenate, columns: [a], into: taken}",
        "{op: date_difference, from: a, to: a, unit: day, into: taken}",
        "{op: nest, column: a, into: taken}",
        "{op: explode, column: a, position: taken}",
        "{op: unpivot, column: a, name_into: taken}",
        "{op: rename, column: a, to: taken}");
  }

  @ParameterizedTest
  @MethodSource("stepsThatAddTaken")
  void refusesANameThatIsKnownToBeTaken(String step) {
    assertThat(Trial.refusal("- " + step, new Column("a", Type.ANY), new Column("Taken", Type.ANY)))
        .contains("there is already a column \"Taken\"");
  }

  @ParameterizedTest
  @MethodSource("stepsThatAddTaken")
  void rejectsARecordThatTurnsOutToHaveTheName(String step) {
    assertThat(Trial.run("- " + step, "{\"a\":\"2026-01-31\",\"Taken\":1}").reasons())
        .containsExactly("the record already has a field \"Taken\"");
  }

  @ParameterizedTest
  @MethodSource("stepsThatAddTaken")
  void leavesARecordWithoutTheInputAsItCame(String step) {
    String filled = step.contains("fill_missing") ? ",\"taken\":\"x\"" : "";
    assertThat(Trial.run("- " + step, "{\"b\":1e2}").output)
        .containsExactly("{\"b\":1e2" + filled + "}");
  }

  @Test
  void refusesTwoNewNamesThatDifferOnlyInCase() {
    assertThat(
            Trial.refusal(
                "- {op: split, column: a, by: x, into: [p, P]}", new Column("a", Type.STRING)))
        .contains("\"P\" is named twice");
  }

  @Test
  void rejectsARowThatWouldPassTheColumnLimit() {
    String wide =
        IntStream.range(0, Limits.COLUMNS)
            .mapToObj(i -> "\"c" + i + "\":1")
            .collect(Collectors.joining(",", "{", "}"));
    assertThat(Trial.run("- {op: copy, column: c0, into: more}", wide).reasons())
        .containsExactly("the row would have more than 10000 columns");
  }

  @Test
  void blamesTheInputForAFailureAndClearsOnlyTheNewColumn() {
    String step = "- {op: round, column: a, into: b";
    assertThat(Trial.run(step + "}", "{\"a\":\"x\"}").rejects)
        .containsExactly(new Reject("round", "a", "\"x\" is not a number"));
    assertThat(Trial.run(step + ", on_error: clear}", "{\"a\":\"x\"}").output)
        .containsExactly("{\"a\":\"x\",\"b\":null}");
    assertThat(
            Trial.run(
                    "- {op: split, column: a, by: x, into: [p, q], on_error: {value: '?'}}",
                    "{\"a\":[]}")
                .output)
        .containsExactly("{\"a\":[],\"p\":\"?\",\"q\":\"?\"}");
  }

  @Test
  void meaningsFollowValuesOfTheSameKindOnly() {
    Column mail = new Column("mail", Type.STRING).describedAs("email", "Where bills go");
    RowSchema rowSchema =
        Trial.rowSchema(
            """
            - {op: trim, column: mail, into: tidy}
            - {op: tokenize, column: mail, into: words}
            - {op: mask, column: mail}
            - {op: rename, style: upper}
            - {op: move, column: words, to: start}
            """,
            mail);
    assertThat(rowSchema.columns())
        .containsExactly(
            new Column("WORDS", Type.LIST),
            mail.withoutMeaning().withName("MAIL"),
            mail.withName("TIDY"));
  }

  @Test
  void aCopyIsFreeOfItsOriginal() {
    String steps = "- {op: copy, column: a, into: b}\n- {op: round, column: a}\n";
    assertThat(Trial.run(steps + "- {op: copy, column: a, into: c}", "{\"a\":15e-1}").output)
        .containsExactly("{\"a\":2,\"b\":15e-1,\"c\":2}");
  }

  @Test
  void copiesKeepTheirSpellingWhileARowIsParked() {
    String steps =
        """
        - {op: copy, column: x, into: y}
        - {op: unpivot, keep: [id]}
        - {op: sort, by: [-name]}
        - {op: fill_missing, column: value, from: id, into: late}
        """;
    assertThat(Trial.run(steps, "{\"x\":1e2,\"n\":null,\"m\":null,\"k\":null,\"id\":1E0}").output)
        .hasSize(5)
        .startsWith(
            "{\"id\":1E0,\"name\":\"y\",\"value\":1e2,\"late\":1e2}",
            "{\"id\":1E0,\"name\":\"x\",\"value\":1e2,\"late\":1e2}",
            "{\"id\":1E0,\"name\":\"n\",\"value\":null,\"late\":1E0}");
  }
}
