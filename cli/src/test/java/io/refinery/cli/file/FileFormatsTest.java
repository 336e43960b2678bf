package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Column;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormatsTest {
  private static final String ORDERS = "zip,price,day\n00501,1.25,2026-01-31\n10001,0.75,\n";

  private Desk desk;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.write("in.csv", ORDERS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mid.avro", "mid.parquet", "mid.xlsx", "mid.csv.gz", "mid.jsonl.gz"})
  void sortsChecksAndLooksUpWhatItWrote(String name) throws IOException {
    String source = "source: {file: " + name + "}\n";
    desk.run("run", "source: {file: in.csv}", "--output @" + name);

    desk.run("run", source + "steps: [{op: sort, by: [-price]}]", "--output @out.csv");
    assertThat(desk.read("out.csv")).isEqualTo(ORDERS);
    assertThat(desk.run("check", source, "--json").out()).contains("\"decimal\"");

    String validating = "source: {file: in.csv}\nsteps: [{op: validate, column: zip, dataset: d}]";
    assertThat(desk.run("run", validating, "--dataset d=@" + name + " --output @out.csv").err())
        .contains("2 in, 2 out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mid.avro", "mid.parquet", "mid.xlsx"})
  void showsARejectedRecordAsAnObject(String name) throws IOException {
    desk.run("run", "source: {file: in.csv}", "--output @" + name);

    desk.run("run", "source: {file: " + name + ", columns: {price: integer}}", "--output @out.csv");

    assertThat(desk.read("out.csv.rejects.jsonl"))
        .contains("\"record\":{\"zip\":\"00501\",\"price\":1.25,\"day\":\"2026-01-31\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mid.avro", "mid.parquet"})
  void carriesDeclaredDescriptionsAndMeanings(String name) throws IOException {
    String source =
        "source: {file: in.csv, columns: {zip: {description: Where it goes, meaning: email}}}\n";
    desk.run(
        "run", source + "steps: [{op: rename, column: zip, to: Post code}]", "--output @" + name);

    try (RowSource written = FileFormats.read(desk.folder().resolve(name), ReadOptions.DEFAULTS)) {
      assertThat(written.rowSchema().find("Post code"))
          .extracting(Column::description, Column::meaning)
          .containsExactly("Where it goes", "email");
    }
  }

  @Test
  void writesTheDelimiterOfATarget() throws IOException {
    String source = "source: {file: in.csv}\n";
    desk.run("run", source + "targets: [{file: a.csv, delimiter: '.', header: false}]", "--json");

    assertThat(desk.read("a.csv")).isEqualTo("00501.\"1.25\".2026-01-31\n10001.\"0.75\".\n");
    assertThat(desk.run("run", source + "targets: [{file: a.csv, delimiter: ab}]", "--json").err())
        .contains("one ASCII sign");
    assertThat(
            desk.run("run", source + "targets: [{file: a.json, delimiter: ';'}]", "--json").err())
        .contains("only delimited text");
  }
}
