package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.terminal.ExitStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private static final String MISSPELT =
      "source: {file: in.csv}\nsteps: [{op: trim, column: nmae}]";

  private Desk desk;

  @BeforeEach
  void makeDesk(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @Test
  void takesAMissingConnectionOnTrustThoughRunRefusesIt() throws IOException {
    String flow = "source: {connection: not-set, table: a}\ntargets: [{file: out.csv}]";
    Desk.Result checking = desk.run("check", flow, "");
    Desk.Result running = desk.run("run", flow, "");

    assertThat(checking.status()).isEqualTo(ExitStatus.DONE);
    assertThat(checking.err()).contains("on trust", "REFINERY_CONNECTION_NOT_SET");
    assertThat(running.status()).isEqualTo(ExitStatus.REFUSED);
    assertThat(running.err()).contains("flow.yaml:2:", "REFINERY_CONNECTION_NOT_SET");
  }

  @Test
  void checksAgainstTheFileIfItIsThereAndOtherwiseOnTrust() throws IOException {
    Desk.Result trusting = desk.run("check", MISSPELT, "");
    desk.write("in.csv", "name\nAnn\n");
    Desk.Result checking = desk.run("check", MISSPELT, "");

    assertThat(trusting.status()).isEqualTo(ExitStatus.DONE);
    assertThat(trusting.err()).contains("on trust");
    assertThat(checking.status()).isEqualTo(ExitStatus.REFUSED);
    assertThat(checking.err()).contains("flow.yaml:3:", "\"name\"");
  }

  @Test
  void checksATopicFlowAsAStream() throws IOException {
    String steps = "\nsteps: [{op: validate, column: a, dataset: unseen}, {op: deduplicate}]";

    assertThat(desk.run("check", "source: {topic: a}" + steps, "").err())
        .contains("within")
        .doesNotContain("\"validate\"");
    assertThat(desk.run("check", "source: {file: a.csv}" + steps, "").status())
        .isEqualTo(ExitStatus.DONE);
  }

  @Test
  void showsPossibleTypesAndWritesNothing() throws IOException {
    desk.write("in.csv", "n\n1\n2.5\n");
    String flow = "source: {file: in.csv}\ntargets: [{file: out.csv}]";

    assertThat(desk.run("check", flow, "").out())
        .containsPattern("n +decimal +decimal, string +integer: 1 of 2");
    assertThat(desk.run("check", flow, "--json").out())
        .contains("\"possible\":[\"decimal\",\"string\"]", "\"integer\":1");
    assertThat(desk.files()).containsOnly("flow.yaml", "in.csv");
  }

  @Test
  void showsAConversionThatGivesTheSameRowsAsInference() throws IOException {
    desk.write(
        "in.csv",
        """
        n;"net: price";many;ok;day;at;zip
        1;12,5;2.644;true;31.01.2026;2026-01-31T10:30:00+01:00;00501
        NA;3;7;FALSE;01.02.2026;;NA
        """);
    String shown = desk.run("check", "source: {file: in.csv}", "").out();
    String steps =
        shown.lines().filter(line -> line.startsWith("  - ")).collect(Collectors.joining("\n"));

    desk.run("run", "source: {file: in.csv}", "--output @inferred.jsonl");
    desk.run(
        "run",
        "source: {file: in.csv, types: lock_all}\nsteps:\n" + steps,
        "--output @converted.jsonl");

    assertThat(steps).hasLineCount(6);
    assertThat(desk.read("converted.jsonl"))
        .isEqualTo(desk.read("inferred.jsonl"))
        .contains(":2644,");
  }
}
