package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejectsAsInputTest {
  private static final String STRICT =
      "source: {file: in.csv}\nsteps: [{op: assert, that: id != 2}]";
  private static final String AGAIN = "--input @rejects.jsonl --output @again.jsonl";
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @Test
  void rejectedLinesAreReadAsTheirFileWasThoughItIsGone() throws IOException {
    desk.write(
        "in.csv",
        "id;zip;price;day;note\n1;01234;12,5;31/01/2026;a\n2;12345;2.644;03/02/2026;\"b;\nc\"\n3;99999;1.000,5;01/01/2026;NA\n");
    desk.run("run", "source: {file: in.csv}", "--output @whole.jsonl");
    desk.run("run", STRICT, "--output @out.csv --rejects @rejects.jsonl");
    desk.write("in.csv", "");

    Desk.Result again = desk.run("run", "source: {file: in.csv}", AGAIN);

    assertThat(desk.read("again.jsonl"))
        .isEqualTo(desk.read("whole.jsonl").lines().toList().get(1) + "\n")
        .contains("\"12345\"", "2644", "2026-02-03");
    assertThat(again.err()).contains("this is a rejects file", "1 in, 1 out");
  }

  @Test
  void whatStillFailsCanBeCorrectedAndRunOnceMore() throws IOException {
    desk.write("in.csv", "id,n\n1,a\n2,b\n3\n4,\"d\n5,e\n");
    desk.run("run", STRICT, "--output @out.csv --rejects @first.jsonl");
    desk.run("run", STRICT, "--input @first.jsonl --output @out.csv --rejects @rejects.jsonl");
    desk.write(
        "rejects.jsonl",
        desk.read("rejects.jsonl")
            .replace("\"2,b\"", "\"6,b\"")
            .replace("\"record\":\"3\"", "\"record\":\"3,c\""));

    desk.run("run", STRICT, AGAIN + " --rejects @last.jsonl");

    assertThat(desk.read("again.jsonl"))
        .isEqualTo("{\"id\":6,\"n\":\"b\"}\n{\"id\":3,\"n\":\"c\"}\n");
    assertThat(desk.read("last.jsonl")).hasLineCount(1).contains("quote");
  }

  @Test
  void linesKeepTheSpacesEscapesAndShortRowsOfTheirFile() throws IOException {
    desk.write("in.csv", "id, size, note\n1, a\n2, \"7\\\", wide\"\n3, c\n");
    desk.run("run", STRICT, "--output @out.csv --rejects @rejects.jsonl");

    desk.run("run", "source: {file: in.csv}", AGAIN);

    assertThat(desk.read("again.jsonl"))
        .isEqualTo("{\"id\":2,\"size\":\"7\\\", wide\",\"note\":null}\n");
  }

  @Test
  void aTypedSourceKeepsItsDates() throws IOException {
    desk.write("days.csv", "id,day\n1,2026-01-30\n2,2026-01-31\n");
    desk.run("run", "source: {file: days.csv}", "--output @in.avro");
    desk.run(
        "run", STRICT.replace("in.csv", "in.avro"), "--output @out.csv --rejects @rejects.jsonl");

    desk.run("run", "source: {file: in.avro}", "--input @rejects.jsonl --output @again.avro");
    Desk.Result back = desk.run("check", "source: {file: again.avro}", "--json");

    assertThat(back.out()).contains("\"date\"");
  }

  @Test
  void anExportOfAStreamsRejectsRunsToo() throws IOException {
    String line =
        "{\"origin\":\"t/0/%d\",\"step\":\"s\",\"column\":null,\"reason\":\"r\",\"record\":%s}\r\n";
    desk.write(
        "rejects.jsonl",
        "\uFEFF" + line.formatted(0, "{\"n\":1.50}") + line.formatted(1, "\"oops\""));

    desk.run("run", "source: {topic: t}", AGAIN + " --rejects @last.jsonl");

    assertThat(desk.read("again.jsonl")).isEqualTo("{\"n\":1.50}\n");
    assertThat(desk.read("last.jsonl")).contains("\"record\":\"oops\"");
    desk.run("run", "source: {file: rejects.jsonl}", "--output @plain.jsonl");
    assertThat(desk.read("plain.jsonl")).contains("\"origin\"");
  }

  @Test
  void refusesLinesThatCannotBeReadAsTheyCame() throws IOException {
    String line =
        "{\"row\":1,\"step\":\"source\",\"column\":%s,\"reason\":\"r\",\"record\":\"Zo\\\\xEB\"%s}\n";
    desk.write("rejects.jsonl", line.formatted("\"a\"", ""));
    assertThat(desk.run("run", STRICT, AGAIN).err()).contains("no line has the \"layout\"");

    desk.write(
        "rejects.jsonl",
        line.formatted(
            "null",
            ",\"layout\":{\"delimiter\":\",\",\"quote\":\"\",\"columns\":{\"id\":\"string\"}}"));
    assertThat(desk.run("run", STRICT, AGAIN).err())
        .contains("line 1 has bytes that were not decoded");
  }
}
