package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearnCommandTest {
  @TempDir Path folder;

  @Test
  void theStepsThatItPrintsMakeTheColumnInARun() throws IOException {
    Desk desk = new Desk(folder);
    desk.write(
        "in.csv",
        "Order day;Net price;label\n31.01.2026;1200,5;Jan 2026: 1,200.50\n02.03.2026;7;\n15.11.2025;35,25;\n");

    Desk.Result learnt = learn("in.csv", "--column", "label");
    desk.run(
        "run",
        "source: {file: in.csv}\nsteps:\n" + learnt.out() + "- {op: select, columns: [label]}\n",
        "--output @out.jsonl");

    assertThat(desk.read("out.jsonl").lines())
        .containsExactly(
            "{\"label\":\"Jan 2026: 1,200.50\"}",
            "{\"label\":\"Mar 2026: 7.00\"}",
            "{\"label\":\"Nov 2025: 35.25\"}");
  }

  @Test
  void numbersAmongJsonExamplesStayNumbers() throws IOException {
    Desk desk = new Desk(folder);
    desk.write("in.jsonl", "{\"size\":\"12 kg\",\"n\":12}\n{\"size\":\"7 kg\"}\n");

    desk.run(
        "run",
        "source: {file: in.jsonl}\nsteps:\n" + learn("in.jsonl", "--column", "n").out(),
        "--output @out.jsonl");

    assertThat(desk.read("out.jsonl")).endsWith("{\"size\":\"7 kg\",\"n\":7}\n");
  }

  @Test
  void itTakesASourcesOptionsAndNamesTheRowsInDoubt() throws IOException {
    new Desk(folder).write("in.txt", "a~b\nred apple~apple\nbig sweet plum~\n");

    Desk.Result result =
        learn(
            "in.txt",
            "--column",
            "b",
            "--format",
            "csv",
            "--delimiter",
            "~",
            "--columns",
            "a=string");

    assertThat(result.out())
        .isEqualTo("- {op: formula, column: b, expression: \"split(a, ' ')[-1]\"}\n");
    assertThat(result.err()).contains("row 2 gets \"plum\", but could mean \"sweet\"");
  }

  @Test
  void itEndsWithTwoIfNoStepsFit() throws IOException {
    new Desk(folder).write("in.csv", "a,b\napple,zebra\npear,quartz\nplum,\n");

    assertThat(learn("in.csv", "--column", "b"))
        .extracting(Desk.Result::status, Desk.Result::out)
        .containsExactly(2, "");
    assertThat(learn("in.csv", "--column", "c").err()).contains("there is no column \"c\"");
  }

  private Desk.Result learn(String file, String... flags) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words =
        Stream.concat(Stream.of("learn", folder.resolve(file).toString()), Stream.of(flags))
            .toArray(String[]::new);
    int status = Refinery.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Desk.Result(status, out.toString(), err.toString());
  }
}
