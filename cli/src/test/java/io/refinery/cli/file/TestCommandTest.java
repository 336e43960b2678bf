package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.Refinery;
import io.refinery.cli.terminal.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestCommandTest {
  @TempDir Path folder;
  private final StringWriter printed = new StringWriter();

  @BeforeEach
  void writeFlow() throws IOException {
    Files.writeString(
        folder.resolve("orders.yaml"),
        """
        name: orders
        source: {topic: orders}
        steps:
          - {op: convert, id: count, column: qty, to: integer}
          - {op: validate, column: product, dataset: products}
          - {op: trim, column: seldom}
          - {op: formula, column: day, expression: to_date(now())}
        targets:
          - {topic: all}
          - {topic: big, when: qty > 10}
        """);
  }

  @Test
  void passesWhenRowsAndRejectsAreAsExpected() throws IOException {
    Files.writeString(folder.resolve("expected.csv"), "day,product,qty\n2026-01-31,Bolt,20\n");
    int status =
        test(
            """
        datasets: {products: [{product: Bolt}]}
        tests:
          - name: text becomes a count
            now: 2026-01-31T09:30:00Z
            input: &orders [{product: Bolt, qty: "2"}, {product: Bolt, qty: two}, {product: Bolt, qty: 20}]
            rows: [{qty: 2.0, product: Bolt, day: 2026-01-31}, {product: Bolt, qty: 20, day: 2026-01-31}]
            rejects: [{row: 2, step: count, reason: not an integer}]
          - {name: big orders, now: 2026-01-31, input: *orders, target: big, rows: expected.csv, rejects: [{}]}
        """);
    assertThat(printed.toString()).endsWith("2 passed, 0 failed" + System.lineSeparator());
    assertThat(status).isEqualTo(ExitStatus.DONE);
  }

  @Test
  void failsNamingEachDifference() throws IOException {
    int status =
        test(
            """
        tests:
          - name: wrong
            datasets: {products: [{product: Bolt}]}
            input: [{product: Bolt, qty: 2}, {product: Nut, qty: 1}]
            rows: [{product: Bolt, qty: "2"}, {product: Nut}]
          - {name: no dataset, input: [], rows: []}
        """);
    assertThat(printed.toString())
        .contains(
            "row 1, qty: expected \"2\", got 2",
            "day: expected no such column",
            "row 2 is missing",
            "a reject was not expected",
            "orders.yaml:5:",
            "0 passed, 2 failed");
    assertThat(status).isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void refusesAMisspeltKeyRatherThanCheckLess() throws IOException {
    assertThat(test("tests: [{name: a, input: [], rows: [], reject: []}]"))
        .isEqualTo(ExitStatus.REFUSED);
    assertThat(printed.toString()).contains("orders.test.yaml:1:", "did you mean \"rejects\"?");
  }

  @Test
  void refusesAFolderWithoutTests() {
    assertThat(execute("test", folder.toString())).isEqualTo(ExitStatus.REFUSED);
  }

  @Test
  void suggestsStepsForAFile() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("in.csv"), "id,price\n1,\"1 245,21\"\n2,\"3,5\"\n3,free\n");
    assertThat(execute("suggest", file.toString())).isEqualTo(ExitStatus.DONE);
    assertThat(printed.toString())
        .contains(
            "price: string, meaning decimal_comma; 2 valid, 1 invalid, 0 missing",
            "- {op: convert, column: price, to: decimal, decimal_mark: \",\"}");
  }

  @Test
  void suggestsStepsForFieldsAndItems() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("in.jsonl"), "{\"u\":{\"name\":\" a\"},\"l\":[{\"s\":\"b \"}]}");
    assertThat(execute("suggest", file.toString())).isEqualTo(ExitStatus.DONE);
    assertThat(printed.toString())
        .contains("{op: trim, column: \"u.name\"}", "{op: trim, column: \"l[*].s\"}")
        .doesNotContain("parse_json");
    assertThat(execute("suggest", file.toString(), "--column", "u.name"))
        .isEqualTo(ExitStatus.DONE);
    printed.getBuffer().setLength(0);
    assertThat(execute("suggest", file.toString(), "--flow")).isEqualTo(ExitStatus.DONE);
    assertThat(printed.toString()).contains("op: trim", "column: \"u.name\"");
  }

  private int test(String tests) throws IOException {
    Files.writeString(folder.resolve("orders.test.yaml"), tests);
    return execute("test", folder.toString());
  }

  private int execute(String... arguments) {
    return Refinery.execute(new PrintWriter(printed), new PrintWriter(printed), arguments);
  }
}
