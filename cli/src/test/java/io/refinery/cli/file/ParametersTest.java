package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  private static final String ENDS =
      "source: {file: in.jsonl}\ntargets: [{file: '${stage}.jsonl'}]\n";

  private Desk desk;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.write("in.jsonl", "{\"a\":\"xy\",\"n\":1}\n{\"a\":\"z\",\"n\":9}\n");
  }

  @Test
  void setWinsOverTheFileOfValuesWhichWinsOverDefaults() throws IOException {
    String flow =
        "parameters:\n  stage: dev\n  least: 0\n  n:\n"
            + ENDS
            + "steps: [{op: filter, keep: 'n > ${least}'}, {op: substring, column: a, start: '${n}'}]";
    desk.write("values.yaml", "stage: test\nleast: 5\nn: 1\n");

    assertThat(desk.run("run", flow, "--set n=2").status()).isZero();
    assertThat(desk.read("dev.jsonl")).startsWith("{\"a\":\"y\",\"n\":1}\n").hasLineCount(2);
    assertThat(desk.run("run", flow, "--values @values.yaml --set stage=007").status()).isZero();
    assertThat(desk.read("007.jsonl")).isEqualTo("{\"a\":\"z\",\"n\":9}\n");
  }

  @Test
  void aValueStaysOneTextWhateverItHolds() throws IOException {
    String flow =
        "parameters: {stage: dev, who: nobody}\nconstants: {who: '${who}'}\n"
            + ENDS
            + "steps: [{op: formula, column: a, expression: \"key('Constants.who')\"}]";

    assertThat(desk.run("run", flow, "--set who=O'B\"},\n#$1\\${x}").err()).contains("2");
    assertThat(desk.read("dev.jsonl")).startsWith("{\"a\":\"O'B\\\"},\\n#$1\\\\${x}\",");
  }

  @Test
  void codeReplacementsAndUndeclaredNamesAreLeftAlone() throws IOException {
    String flow =
        "parameters: {stage: dev}\n"
            + ENDS
            + """
        steps:
          - {op: replace, column: a, pattern: '(?P<stage>x)', with: '<${stage}>'}
          - {op: dplyr, code: 'mutate(b = "${stage}")'}
          - {op: formula, column: c, expression: "'${other} ${stage}'"}
        """;

    assertThat(desk.run("run", flow, "").status()).isZero();
    assertThat(desk.read("dev.jsonl"))
        .startsWith("{\"a\":\"<x>y\",\"n\":1,\"b\":\"${stage}\",\"c\":\"${other} dev\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {stage: dev}                | --set stgae=prod | there is no parameter "stgae"; did you mean "stage"?
      {stage: }                   | --json           | give --set stage=VALUE
      {stage: [a]}                | --json           | a parameter has one value
      {stage: dev, a: x}          | --set a=${stage} | a parameter cannot use another
      {a: &x dev, stage: *x}      | --set stage=prod | without an anchor
      {stage: dev, no-good: 1}    | --json           | cannot have this name
      """)
  void refusesWhatWouldLeaveAValueInDoubt(String parameters, String options, String message)
      throws IOException {
    Desk.Result result = desk.run("check", "parameters: " + parameters + "\n" + ENDS, options);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }

  @Test
  void refusesParametersThatMultiplyAFlowPastItsLimit() throws IOException {
    String flow =
        "parameters: {stage: %s}\ndescription: x%s\n"
            .formatted("a".repeat(10_000), "${stage}".repeat(5_000));

    assertThat(desk.run("check", flow + ENDS, "").err()).contains("longer than the limit");
  }

  @Test
  void checksAWholeFolderAndReportsEveryFault() throws IOException {
    Files.createDirectories(desk.folder().resolve("flows"));
    Files.createDirectories(desk.folder().resolve("jobs"));
    String sound = "name: %s\nsource: {topic: in}\ntargets: [{topic: out}]\n";
    desk.write("project.yaml", "name: shop");
    desk.write("flows/a.yaml", "parameters: {stage: }\n" + sound.formatted("a-${stage}"));
    desk.write("flows/a.test.yaml", "tests: []");
    desk.write(
        "jobs/j.yaml", "name: j\nflow: {name: j, source: {file: x.csv}, targets: [{file: y.csv}]}");
    assertThat(checkFolder("stage=prod").out()).contains("a.yaml", "j.yaml", "2 valid, 0 refused");

    desk.write("flows/b.yaml", sound.formatted("a-prod"));
    desk.write("flows/c.yaml", sound.formatted("c") + "steps: [{op: trimm}]");
    Desk.Result result = checkFolder("stage=prod");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("has this name too", "c.yaml:4", "2 valid, 2 refused");
  }

  private Desk.Result checkFolder(String set) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Refinery.execute(
            new PrintWriter(out),
            new PrintWriter(err),
            "check",
            desk.folder().toString(),
            "--set",
            set);
    return new Desk.Result(status, out.toString(), err.toString());
  }
}
