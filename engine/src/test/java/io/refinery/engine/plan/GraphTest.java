package io.refinery.engine.plan;

import static io.refinery.engine.plan.GraphRun.BOUNDED;
import static io.refinery.engine.plan.GraphRun.STREAM;
import static io.refinery.engine.plan.GraphRun.refusal;
import static io.refinery.engine.plan.GraphRun.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.HeapWorkspace;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphTest {
  private static final String TWO_SOURCES =
      """
      sources: {a: {file: a}, b: {file: b}}
      targets: [{input: [a, b], file: out}]
      """;

  @Test
  void aRowTakesTheFirstRouteThatIsTrueAndIsCountedOnEachEdge() {
    GraphRun run =
        GraphRun.of(
                """
                source: {file: in}
                steps:
                  - {op: route, id: size, routes: {large: n > 9, unread: n == 5, small: n > 0}}
                  - {op: formula, id: flag, input: size.large, column: big, expression: "true"}
                targets:
                  - {file: large}
                  - {input: [flag, size.small], file: all, when: n < 20}
                """)
            .run("{'n':10}", "{'n':5}", "{'n':1}", "{'n':0}", "{'n':20}");

    assertThat(run.endings)
        .containsExactly(
            "0 {'n':10,'big':true}",
            "1 {'n':10,'big':true}",
            "filtered",
            "1 {'n':1,'big':null}",
            "filtered",
            "0 {'n':20,'big':true}",
            "filtered");
    assertThat(run.counts())
        .containsExactly(
            "source>size 5",
            "size.large>flag 2",
            "flag>target:large 2",
            "flag>target:all 1",
            "size.small>target:all 1");
  }

  @Test
  void eachReaderHasItsOwnRowAndItsOwnColumns() {
    GraphRun run =
        GraphRun.of(
                """
                source: {file: in}
                steps:
                  - {op: drop, id: less, column: b}
                  - {op: convert, id: typed, input: source, column: b, to: integer}
                targets: [{input: less, file: x}, {input: typed, file: y}, {input: source, file: z}]
                """,
                named("a:string", "b:string"))
            .run("{'a':'p','b':'1'}", "{'a':'q','b':'one'}");

    assertThat(run.endings)
        .containsExactly(
            "0 {'a':'p'}",
            "1 {'a':'p','b':1}",
            "2 {'a':'p','b':'1'}",
            "0 {'a':'q'}",
            "reject typed",
            "2 {'a':'q','b':'one'}");
    assertThat(run.plan.rowSchema(0).names()).containsExactly("a");
    assertThat(run.plan.rowSchema(1).find("b").type()).isEqualTo(Type.INTEGER);
    assertThat(run.plan.rowSchema(2).find("b").type()).isEqualTo(Type.STRING);
  }

  @Test
  void aStepMayReadOneThatIsWrittenBelowIt() {
    GraphRun run =
        GraphRun.of(
                """
                source: {file: in}
                steps:
                  - {op: sort, id: last, input: first, by: n}
                  - {op: formula, id: first, input: source, column: n, expression: -n}
                targets: [{input: last, file: x}]
                """)
            .run("{'n':1}", "{'n':2}");

    assertThat(run.plan.stages()).extracting(Stage::id).containsExactly("first", "last");
    assertThat(run.endings).containsExactly("0 {'n':-2}", "0 {'n':-1}");
  }

  @Test
  void aMergeMatchesColumnsByNameAndWidensTheirTypes() {
    GraphRun run =
        GraphRun.of(
                TWO_SOURCES,
                named("id:integer", "sum:integer", "own:date"),
                named("Sum:decimal", "extra:string", "id:string"))
            .run(
                row(0, null, "{'id':7,'sum':1,'own':null}"),
                row(1, null, "{'Sum':1.50,'extra':'x','id':'k'}"));

    assertThat(run.plan.rowSchema().columns())
        .extracting(column -> column.name() + ":" + column.type())
        .containsExactly("id:string", "sum:decimal", "own:date", "extra:string");
    assertThat(run.endings)
        .containsExactly(
            "0 {'id':'7','sum':1,'own':null,'extra':null}",
            "0 {'id':'k','sum':1.50,'own':null,'extra':'x'}");
  }

  @Test
  void aMergedColumnKeepsItsSourcesFieldOnlyIfEveryInputHasIt() {
    Column id = new Column("id", Type.INTEGER).carrying("id");
    Column own = new Column("own", Type.INTEGER).carrying("own");

    Plan plan =
        GraphRun.compile(
            TWO_SOURCES,
            STREAM,
            new RowSchema(List.of(id, own), RowSchema.Extent.NAMED),
            new RowSchema(List.of(id), RowSchema.Extent.NAMED));

    assertThat(plan.rowSchema().columns()).containsExactly(id, new Column("own", Type.INTEGER));
  }

  @Test
  void aMergeOfTypesThatNothingHoldsIsRefusedWithTheStepThatMendsIt() {
    assertThat(refusal(TWO_SOURCES, BOUNDED, named("at:date"), named("at:integer")))
        .contains("flow.yaml:3:23", "a date in \"a\", but an integer in \"b\"")
        .contains("{op: convert, input: b, column: at, to: date}");
    assertThat(refusal(TWO_SOURCES, STREAM, named("id:string"), named("id:integer")))
        .contains("to: string");
  }

  @Test
  void anIfIsWorkedOutOnceForAllStepsOfABlock() {
    GraphRun run =
        GraphRun.of(
                """
                blocks:
                  - name: twice
                    description: A block.
                    technology: steps
                    code:
                      - {op: formula, column: n, expression: n + 10}
                      - {op: formula, column: n, expression: n * 2, if: n > 11}
                      - {op: formula, column: seen, expression: "true"}
                source: {file: in}
                steps: [{op: twice, if: 6 / n > 2}]
                """,
                named("n:integer"))
            .run("{'n':1}", "{'n':2}", "{'n':3}", "{'n':null}", "{'n':0}");

    assertThat(run.endings)
        .containsExactly(
            "0 {'n':11,'seen':true}",
            "0 {'n':24,'seen':true}",
            "0 {'n':3}",
            "0 {'n':null}",
            "reject twice");
  }

  @Test
  void anIfHoldsInsideABlockWhosePartsRunAsOne() {
    GraphRun run =
        GraphRun.of(
                """
                blocks:
                  - name: some
                    description: A block.
                    technology: steps
                    inputs: {input: {type: column}}
                    limits: {rows: 5}
                    code: [{op: formula, column: big, expression: "true", if: $input > 1}]
                source: {file: in}
                steps: [{op: some, input: the n}]
                """)
            .run("{'the n':1}", "{'the n':2}");

    assertThat(run.endings).containsExactly("0 {'the n':1}", "0 {'the n':2,'big':true}");
  }

  @Test
  void afterAnIfTheColumnsAreThoseOfBothKindsOfRow() {
    Plan plan =
        GraphRun.compile(
            """
            source: {file: in}
            steps:
              - {op: convert, column: b, to: integer, if: a == 'x'}
              - {op: drop, column: a, if: a == 'x'}
            """,
            BOUNDED,
            named("a:string", "b:string"));

    assertThat(plan.rowSchema().columns())
        .extracting(column -> column.name() + ":" + column.type())
        .containsExactly("a:string", "b:any");
  }

  @Test
  void topicFromChoosesOnlyAmongTheListedTopics() {
    GraphRun run =
        GraphRun.of("source: {topic: in}\ntargets: [{topics: [eu, us], topic_from: land}]")
            .run("{'land':'us'}", "{'land':'mars'}", "{'land':null}");

    assertThat(run.endings).containsExactly("us {'land':'us'}", "reject target", "reject target");
    assertThat(run.reasons.get(0)).contains("\"mars\" is not among its topics");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {op: trim, id: x, input: [source, y], column: a}, {op: trim, id: y, column: a} | a loop: x → y → x | remove "y"
          {op: trim, id: x, input: x, column: a}                           | a loop: x → x      | remove "x"
          {op: trim, id: tidy, column: a}, {op: trim, input: tiddy, column: a} | called "tiddy" | did you mean "tidy"
          {op: trim, id: x, column: a}, {op: trim, input: source, column: a} | "x" leads to no target | input: x
          {op: trim, input: [source, source], column: a}                   | listed twice       | remove one
          {op: route, id: r, routes: {p: a, q: b}}                         | which of its routes | r.p, r.q
          {op: route, id: r, routes: {p: a}}, {op: trim, input: p, column: a} | called "p"      | did you mean "r.p"
          {op: route, routes: {p: a}, disabled: true}, {op: trim, input: route.p, column: a} | cannot be left out | false
          {op: trim, id: x, column: a}, {op: join, input: source, with: [x, source], keys: {a: a}} | one input | merge them
          {op: sort, by: a, if: b}                                         | row by row         | route step
          """)
  void aFaultyGraphIsRefusedOnceWithItsPlaceAndItsFix(String steps, String message, String fix) {
    assertThat(
            refusal("source: {file: in}\nsteps: [" + steps + "]\ntargets: [{file: out}]", BOUNDED))
        .containsOnlyOnce("flow.yaml:")
        .contains(message, fix);
  }

  @Test
  void aSourceThatNothingReadsIsRefused() {
    assertThat(refusal("sources: {a: {file: a}, b: {file: b}}\ntargets: [{file: out}]", BOUNDED))
        .contains("flow.yaml:2:28", "the source \"b\" leads to no target");
  }

  @Test
  void moreWaysThanTheLimitAreRefusedAtOnce() {
    String steps =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    "- {op: trim, id: a%d, column: a}\n- {op: trim, id: b%d, input: [a%d, %s], column: a}\n"
                        .formatted(i, i, i, i == 0 ? "source" : "b" + (i - 1)))
            .collect(joining());

    assertThat(refusal("source: {file: in}\nsteps:\n" + steps, BOUNDED)).contains("different ways");
  }

  @Test
  void asManyWaysAsTheLimitAllowsAreAccepted() {
    String routes =
        IntStream.range(0, Limits.FLOW_PATHS)
            .mapToObj(i -> "r" + i + ": n == " + i)
            .collect(joining(", "));
    String targets =
        IntStream.range(0, Limits.FLOW_PATHS)
            .mapToObj(i -> "- {input: route.r" + i + ", topic: t" + i + "}\n")
            .collect(joining());

    GraphRun run =
        GraphRun.of(
            "source: {topic: in}\nsteps: [{op: route, routes: {"
                + routes
                + "}}]\ntargets:\n"
                + targets);

    assertThat(run.run("{'n':999}").endings).containsExactly("999 {'n':999}");
  }

  @Test
  void aPublishedFlowGoesOnWithItsOwnBlockCalledRoute() {
    String flow =
        """
        blocks: [{name: route, description: A block., technology: steps, code: [{op: trim, column: a}]}]
        source: {topic: in}
        steps: [{op: route}]
        """;

    assertThat(new GraphRun(GraphRun.compile(flow, STREAM.published())).run("{'a':' x'}").endings)
        .containsExactly("0 {'a':'x'}");
    assertThat(refusal(flow, STREAM)).contains("already a step called");
  }

  @Test
  void anOutlineRunsOneNodeOnTheRowsOfItsInputs() {
    Flow flow =
        Flow.parse(
            """
            name: t
            sources: {a: {file: a}, b: {file: b}}
            steps:
              - {op: route, id: sign, input: [a, b], routes: {up: n > 0, down: n < 0}}
              - {op: trim, id: lost, input: sign.up, column: nothing}
            targets: [{input: sign.down, file: out}]
            """);
    Outline outline = Outline.of(flow, List.of(named("n:integer"), named("N:integer")), BOUNDED);
    Outline.Part part = outline.part("sign");
    GraphRun endings = new GraphRun(part.plan());
    BoundedRun run = new BoundedRun(part.plan(), new HeapWorkspace(), endings);
    run.add(row(0, null, "{'n':1}"), 0);
    run.add(row(1, null, "{'N':-1}"), 1);

    assertThat(part.inputs()).extracting(FlowEdge::fromName).containsExactly("a", "b");
    assertThat(endings.endings).containsExactly("0 {'n':1}", "1 {'n':-1}");
    assertThat(outline.problems())
        .extracting(problem -> problem.step())
        .containsExactly("lost", "lost");
  }

  private static RowSchema named(String... columns) {
    return new RowSchema(
        Arrays.stream(columns)
            .map(each -> each.split(":", -1))
            .map(each -> new Column(each[0], Type.valueOf(each[1].toUpperCase(Locale.ROOT))))
            .toList(),
        RowSchema.Extent.NAMED);
  }
}
