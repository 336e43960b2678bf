package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetTargetTest {
  private static final String FLOW = "source: {file: in.csv}\ntargets: [%s]";

  private Desk desk;

  @BeforeEach
  void writeFiles(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.write("in.csv", "code\n007\n");
    desk.write("codes.csv", "code,price\n001,1.50\n");
  }

  private Desk.Result run(String targets, String file) throws IOException {
    return desk.run("run", FLOW.formatted(targets), "--dataset codes=@" + file);
  }

  @Test
  void addsRowsAfterThoseThatTheFileHas() throws IOException {
    assertThat(run("{dataset: codes}", "codes.csv").err()).contains("1 in, 1 out");
    assertThat(desk.read("codes.csv")).isEqualTo("code,price\n001,1.50\n007,\n");
  }

  @Test
  void keepsALastRowThatLooksLikeATotalWhenItWritesTheFileAnew() throws IOException {
    desk.write("codes.csv", "code,price\na,1\nb,2\nTotal,3\n");

    run("{dataset: codes}", "codes.csv");

    assertThat(desk.read("codes.csv")).isEqualTo("code,price\na,1\nb,2\nTotal,3\n007,\n");
  }

  @Test
  void replacesTheFileOrCreatesIt() throws IOException {
    run("{dataset: codes, mode: overwrite}", "codes.csv");
    run("{dataset: codes}", "new.jsonl");

    assertThat(desk.read("codes.csv")).isEqualTo("code\n007\n");
    assertThat(desk.read("new.jsonl")).isEqualTo("{\"code\":\"007\"}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {dataset: codes}                   | other.csv | has no column "code"
          {dataset: codes}                   | in.csv    | as it is also the input
          {dataset: prices}                  | codes.csv | --dataset prices=FILE
          {dataset: codes}, {dataset: codes} | codes.csv | is a target twice
          {dataset: codes, mode: upsert}     | codes.csv | write insert or overwrite
          """)
  void refusesBeforeAnythingIsWritten(String targets, String file, String message)
      throws IOException {
    desk.write("other.csv", "name\nx\n");
    String before = desk.read(file);

    Desk.Result result = run(targets, file);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(desk.read(file)).isEqualTo(before);
    assertThat(desk.files()).hasSize(4);
  }
}
