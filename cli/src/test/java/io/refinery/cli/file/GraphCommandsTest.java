package io.refinery.cli.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.file.Desk.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphCommandsTest {
  private static final String FLOW =
      """
      sources: {web: {file: web.csv}, shop: {file: shop.jsonl}}
      steps:
        - {op: convert, id: count, input: [web, shop], column: qty, to: integer}
        - {op: select, id: names, input: shop, columns: [who]}
      targets:
        - {input: count, file: counts.csv}
        - {input: names, file: names.csv}
      """;

  private Desk desk;

  @BeforeEach
  void writeSources(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.write("web.csv", "who;qty\nada;1\nbo;two\ncy;3\n");
    desk.write("shop.jsonl", "{\"qty\":\"4\",\"who\":\"di\"}\n{\"qty\":\"two\",\"who\":\"ed\"}\n");
  }

  @Test
  void aRunCountsEachSourceAndItsRejectsSayWhich() throws IOException {
    Result result = desk.run("run", FLOW, "");

    assertThat(result.err())
        .contains("web: 3 in, 2 out, 0 filtered, 1 rejected")
        .contains("shop: 2 in, 1 out, 0 filtered, 1 rejected")
        .contains("5 in, 3 out, 0 filtered, 2 rejected");
    assertThat(desk.read("counts.csv"))
        .isEqualToNormalizingNewlines("who,qty\nada,1\ncy,3\ndi,4\n");
    assertThat(desk.read("names.csv")).isEqualToNormalizingNewlines("who\ndi\ned\n");
    assertThat(desk.read("counts.csv.rejects.jsonl").lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains("\"row\":2", "\"source\":\"web\"", "\"record\":\"bo;two\""),
            line -> assertThat(line).contains("\"row\":2", "\"source\":\"shop\"", "\"ed\""));
    assertThat(desk.run("run", FLOW, "--json").out())
        .contains("\"sources\":{\"web\":{\"in\":3,\"out\":2,");
  }

  @Test
  void rejectsRunAgainOnlyInTheBranchThatRejectedThem() throws IOException {
    desk.run("run", FLOW, "--rejects @first.jsonl");
    desk.write("first.jsonl", desk.read("first.jsonl").replace("two", "2"));

    Result result = desk.run("run", FLOW, "--input @first.jsonl");

    assertThat(result.err()).contains("2 in, 2 out, 0 filtered, 0 rejected");
    assertThat(desk.read("counts.csv")).isEqualToNormalizingNewlines("who,qty\nbo,2\ned,2\n");
    assertThat(desk.read("names.csv")).isEqualToNormalizingNewlines("who\ndi\ned\n");

    desk.run("run", FLOW, "--input @first.jsonl --output @mended.csv");
    assertThat(desk.read("mended.csv")).isEqualToNormalizingNewlines("who,qty\nbo,2\ned,2\n");
  }

  @Test
  void aFileStandsInForTheSourceThatItNames() throws IOException {
    desk.write("other.csv", "who,qty\nfi,9\n");

    assertThat(desk.run("run", FLOW, "--input shop=@other.csv --at names --output @n.jsonl").err())
        .contains("web: 0 in");
    assertThat(desk.read("n.jsonl")).isEqualTo("{\"who\":\"fi\"}\n");
    assertThat(desk.run("run", FLOW, "--input shopp=@other.csv").err())
        .contains("did you mean \"shop\"");
  }

  @Test
  void noTargetMayBeAnyOfTheSources() throws IOException {
    Result result = desk.run("run", FLOW.replace("names.csv", "shop.jsonl"), "");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("as it is also the input");
  }

  @Test
  void checkShowsEachSourceAndEachTarget() throws IOException {
    assertThat(desk.run("check", FLOW, "").out())
        .contains("Source web", "Source shop")
        .contains(
            "Output to counts.csv: who (string), qty (integer)",
            "Output to names.csv: who (string)");
  }

  @Test
  void profileAndSuggestAskWhichRowsWhereTargetsDiffer() throws IOException {
    assertThat(desk.run("profile", FLOW, "").err())
        .contains("the targets get different rows", "--at");
    assertThat(desk.run("suggest", FLOW, "").err()).contains("--at", "count, names");
    assertThat(desk.run("profile", FLOW, "--at names --json").out())
        .contains("who")
        .doesNotContain("qty");
    assertThat(desk.run("suggest", FLOW, "--at count").out()).contains("qty: integer");
  }

  @Test
  void largeSourcesGoThroughAGraphInPartsAndKeepTheirOrder() throws IOException {
    String rows =
        IntStream.range(0, 3_000)
            .mapToObj(n -> n + "," + "x".repeat(999) + "\n")
            .collect(joining());
    desk.write("a.csv", "n,pad\n" + rows);
    desk.write("b.csv", "N,pad\n" + rows);

    Result result =
        desk.run(
            "run",
            """
            sources: {a: {file: a.csv}, b: {file: b.csv}}
            steps:
              - {op: select, input: [a, b], columns: [n]}
              - {op: route, id: r, routes: {few: n % 1000 == 0, rest: n > 0}}
              - {op: assert, id: sound, input: r.rest, that: n != 2999}
            targets: [{input: r.few, file: few.csv}, {input: sound, file: rest.csv}]
            """,
            "");

    assertThat(result.err()).contains("b: 3,000 in, 2,999 out, 0 filtered, 1 rejected");
    assertThat(desk.read("few.csv").lines())
        .containsExactly("n", "0", "1000", "2000", "0", "1000", "2000");
    assertThat(desk.read("few.csv.rejects.jsonl")).contains("\"source\":\"a\"", "\"source\":\"b\"");
  }

  @Test
  void aDeleteThatAnAggregateCannotTakeBackIsRejectedAsItCame() throws IOException {
    String delete = "{\"op\":\"d\",\"before\":{\"id\":2},\"after\":null}";
    desk.write("in.jsonl", "{\"op\":\"c\",\"after\":{\"id\":2,\"n\":5}}\n" + delete + "\n");

    desk.run(
        "run",
        """
        source: {file: in.jsonl, envelope: debezium}
        steps: [{op: aggregate, values: {n: sum(n)}}]
        targets: [{file: out.jsonl}]
        """,
        "");

    assertThat(desk.read("out.jsonl.rejects.jsonl")).contains("\"record\":" + delete);
  }

  @Test
  void aTestsRecordIsOfItsSourcesFirstTopicAndAWrongKeyIsShown() throws IOException {
    desk.write(
        "flow.test.yaml",
        "tests: [{name: t, any_order: true, input: [{$key: a, n: 1}], rows: [{$key: b, n: eu}]}]");

    assertThat(
            desk.run(
                    "test",
                    "source: {topics: [eu, us]}\nsteps: [{op: formula, column: n, expression: record_topic()}]\n",
                    "")
                .out())
        .contains("not expected: {\"n\":\"eu\"} with {\"$key\":\"a\"}");
  }

  @Test
  void aChangeEventsDeleteTakesTheRouteOfItsOldRowAndShowsNoHiddenKey() throws IOException {
    String flow =
        """
        source: {topic: people, envelope: debezium}
        steps:
          - {op: route, id: law, routes: {strict: eu, other: "true"}}
          - {op: mask, id: hide, input: law.strict, column: email, width: 3}
        targets: [{input: [hide, law.other], topic: all, key: email}]
        """;
    desk.write(
        "flow.test.yaml",
        """
        tests:
          - name: deletes
            input:
              - {$key: ada@example.org, op: c, after: {email: ada@example.org, eu: true}}
              - {$key: ada@example.org, op: d, before: {email: ada@example.org, eu: true}}
              - {$key: ada@example.org, $deleted: true}
              - {$key: bo@example.org, op: d, before: {email: bo@example.org, eu: false}, source: {connector: mysql}}
            outputs:
              all:
                - {$key: "***", email: "***", eu: true}
                - {$key: "***", $deleted: true}
                - {$key: bo@example.org, $deleted: true}
        """);

    assertThat(desk.run("test", flow, "").out()).contains("1 passed, 0 failed");
  }

  @Test
  void rejectsOfAJoinsOwnInputRunAgainOnlyBesideAllOfTheOther() throws IOException {
    String flow =
        """
        sources: {web: {file: web.csv, columns: {qty: integer}}, towns: {file: towns.csv}}
        steps: [{op: join, with: towns, keys: {who: who}}]
        targets: [{file: out.csv}]
        """;
    desk.write("towns.csv", "who,town\nada,Bath\nbo,Oslo\n");
    desk.run("run", flow, "--rejects @first.jsonl");
    desk.write("first.jsonl", desk.read("first.jsonl").replace("two", "2"));

    assertThat(desk.run("run", flow, "--input @first.jsonl").err())
        .contains("needs all rows of \"towns\"");
    desk.run("run", flow, "--input web=@first.jsonl");
    assertThat(desk.read("out.csv")).isEqualToNormalizingNewlines("who,qty,town\nbo,2,Oslo\n");
  }

  @Test
  void aFlowTestGivesRecordsToEachSourceAndExpectsEachTarget() throws IOException {
    String flow =
        """
        sources: {clicks: {topic: clicks}, users: {topic: users}}
        steps:
          - {op: deduplicate, id: once, column: page, within: 1m}
          - {op: formula, id: traced, column: trace, expression: "header('trace')"}
          - {op: assert, id: named, input: users, that: name != ''}
        targets:
          - {input: traced, topics: [shop, blog], topic_from: page}
          - {input: named, topic: people, headers: {by: upper(name)}}
        """;
    String tests =
        """
        tests:
          - name: all of it
            inputs:
              clicks:
                - {$key: a, $time: "2026-01-01T10:00:00Z", $headers: {trace: t1}, page: shop}
                - {$key: b, $time: "2026-01-01T10:00:30Z", page: shop}
                - {$key: c, $time: "2026-01-01T10:05:00Z", page: shop}
              users: [{$key: u1, name: Ada}, {$key: u1, $deleted: true}, {$key: u2, name: ""}]
            any_order: true
            outputs:
              shop: [{$key: c, page: shop, trace: null}, {page: shop, trace: t1}]
              blog: []
              people: [{$key: u1, $headers: {by: ADA}, name: Ada}, {$key: u1, $deleted: true}]
            rejects: [{source: users, row: 3, step: named}]
        """;
    desk.write("flow.test.yaml", tests);
    assertThat(desk.run("test", flow, "").out()).contains("1 passed, 0 failed");

    desk.write(
        "flow.test.yaml",
        tests.replace("$key: c, page", "$key: b, page").replace("source: users", "source: clicks"));
    assertThat(desk.run("test", flow, "").out())
        .contains(
            "shop: a row is missing: {\"$key\":\"b\"",
            "expected the reject {\"source\":\"clicks\"");
  }
}
