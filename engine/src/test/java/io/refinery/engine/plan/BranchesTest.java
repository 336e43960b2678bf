package io.refinery.engine.plan;

import static io.refinery.engine.plan.GraphRun.STREAM;
import static io.refinery.engine.plan.GraphRun.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What each branch hides, deletes and repeats is its own affair. */
class BranchesTest {
  private static final String DIAMOND =
      """
      source: {topic: in}
      steps:
        - {op: convert, id: typed, column: n, to: integer}
        - {op: formula, id: raw, input: source, column: raw, expression: "true"}
        - {op: trim, id: both, input: [typed, raw], column: id}
      targets: [{topic: out}]
      """;

  @Test
  void aKeyIsHiddenInRowsAndTombstonesOnlyBelowTheStepThatHidesIt() {
    GraphRun run =
        stream(
                """
                source: {topic: in}
                steps: [{op: mask, id: hide, column: email, width: 3}]
                targets: [{input: hide, topic: safe}, {input: source, topic: open}]
                """)
            .run(row(0, "ada@example.org", "{'email':'ada@example.org'}"));
    run.plan.tombstone(new GraphRun.Keyed(0, 2, "bo@example.org"), run);

    assertThat(run.endings)
        .containsExactlyInAnyOrder(
            "0 hidden {'email':'***'}",
            "1 ada@example.org {'email':'ada@example.org'}",
            "0 delete hidden",
            "1 delete bo@example.org");
  }

  @Test
  void aFieldThatOnlyASiblingDropsIsStillKeptFromRepeatingAHiddenValue() {
    GraphRun run =
        stream(
                """
                source: {topic: in}
                steps:
                  - {op: mask, id: hide, column: email, width: 3}
                  - {op: drop, id: less, column: contact}
                targets: [{input: hide, topic: all}, {input: less, topic: less}]
                """)
            .run(
                "{'email':'ada@example.org'}",
                "{'email':'bo@example.org','contact':'bo@example.org'}");

    assertThat(run.endings).hasSize(4).noneMatch(ending -> ending.contains("example"));
  }

  @Test
  void aKeyIsHiddenIfAnyBranchDropsTheColumnThatWasCopied() {
    GraphRun run =
        stream(
                """
                source: {topic: in}
                steps:
                  - {op: mask, id: copy, column: email, into: short, width: 3}
                  - {op: drop, id: less, column: email}
                targets: [{input: less, topic: less}, {input: copy, topic: all}]
                """)
            .run(row(0, "ada@example.org", "{'email':'ada@example.org'}"));

    assertThat(run.endings).contains("0 hidden {'short':'***'}");
  }

  @Test
  void belowAMergeEachSourceShowsForItselfWhetherItsKeysHoldAHiddenColumn() {
    GraphRun run =
        stream(
            """
            sources: {users: {topic: users}, orders: {topic: orders}}
            steps: [{op: mask, input: [users, orders], column: login}]
            targets: [{topic: out}]
            """);
    run.run(row(0, "wren", "{'login':'wren'}"));
    for (String order : List.of("north", "south", "east")) {
      run.run(row(1, order, "{'login':'finch'}"));
    }
    run.plan.tombstone(new GraphRun.Keyed(0, 2, "wren"), run);
    run.plan.tombstone(new GraphRun.Keyed(1, 4, "north"), run);

    assertThat(run.endings).endsWith("0 delete hidden", "0 delete north");
  }

  @Test
  void aTombstoneGoesOnlyToTheTargetsOfItsOwnSource() {
    GraphRun run =
        stream(
            """
            sources: {a: {topic: a}, b: {topic: b}}
            steps: [{op: trim, id: again, input: b, column: x}]
            targets: [{input: a, topic: one}, {input: [a, b, again], topic: all}]
            """);
    run.plan.tombstone(new GraphRun.Keyed(1, 1, "k"), run);

    assertThat(run.endings).containsExactly("1 delete k");
  }

  @Test
  void aTombstoneIsRejectedWhereItsKeyIsHiddenForSomeRowsOfOneTarget() {
    for (String steps :
        List.of(
            "[{op: mask, id: last, column: email, width: 3, if: eu}]\ntargets: [{topic: out}]",
            "[{op: route, id: r, routes: {eu: eu, other: 'true'}}, {op: mask, id: hide, input: r.eu, column: email, width: 3}]\n"
                + "targets: [{input: [hide, r.other], topic: out}]")) {
      GraphRun run =
          stream("source: {topic: in}\nsteps: " + steps)
              .run(row(0, "ada@example.org", "{'email':'ada@example.org','eu':true}"));
      run.plan.tombstone(new GraphRun.Keyed(0, 2, "ada@example.org"), run);

      assertThat(run.endings)
          .as(steps)
          .startsWith("0 hidden {'email':'***','eu':true}", "reject target")
          .noneMatch(ending -> ending.contains("example"));
    }
  }

  @Test
  void aKeyThatChangesItsRouteLeavesTheOtherTargetButNotOneThatMergesBoth() {
    GraphRun run =
        stream(
                """
                source: {topic: in}
                steps: [{op: route, id: size, routes: {large: n > 9, small: n > 0}}]
                targets:
                  - {input: size.large, topic: large, key: id, filtered: delete}
                  - {input: [size.large, size.small], topic: all, key: id, filtered: delete}
                """)
            .run("{'id':'k','n':10}", "{'id':'k','n':1}", "{'id':'k','n':0}");

    assertThat(run.endings.subList(0, 4))
        .containsExactly(
            "0 k {'id':'k','n':10}", "1 k {'id':'k','n':10}", "1 k {'id':'k','n':1}", "0 delete k");
    assertThat(run.endings.subList(4, run.endings.size()))
        .containsExactlyInAnyOrder("0 delete k", "1 delete k", "filtered");
  }

  @Test
  void aCompactedTargetIsNotKnownToBeSafeForTwoCopiesOfARecord() {
    assertThat(stream(DIAMOND).plan.compactionOf(0).isHarmless()).isFalse();
    assertThat(
            stream(
                    """
                    source: {topic: in}
                    steps: [{op: route, id: r, routes: {p: a, q: b}}]
                    targets: [{input: [r.p, r.q], topic: out}]
                    """)
                .plan
                .compactionOf(0)
                .isHarmless())
        .isTrue();
  }

  @Test
  void aReplayRepeatsOnlyTheBranchThatRejectedItWhateverTheFix() {
    String record = "{'id':'a','n':'two'}";
    List<Branch> rejectedIn = stream(DIAMOND).run(record).rejectedIn;
    String fix = "  - {op: formula, id: fix, input: source, column: n, expression: 2}\n";
    String inTheBranch = DIAMOND.replace("steps:\n", "steps:\n" + fix);
    String aboveTheFork = inTheBranch.replace("raw, input: source", "raw, input: fix");
    String renamed = inTheBranch.replace("typed", "counted");

    for (String mended : List.of(inTheBranch, aboveTheFork, renamed)) {
      assertThat(stream(mended).repeating(rejectedIn).run(record).endings)
          .as(mended)
          .containsExactly("0 {'id':'a','n':2,'raw':null}");
    }
  }

  private static GraphRun stream(String flow) {
    return new GraphRun(GraphRun.compile(flow, STREAM));
  }
}
