package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedTargetTest {
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "jsonl", "parquet", "avro", "xlsx"})
  void anyValueStaysInItsFolderAndIsReadBack(String extension) throws IOException {
    StringBuilder rows = new StringBuilder();
    int id = 0;
    for (String value :
        "'../../x' 'a/b' '' null 'null' '..' '__HIVE_DEFAULT_PARTITION__' 'Zoë%41=*' 'a\\nb' 'a/b'"
            .split(" ", -1)) {
      rows.append("{'id':%d,'k':%s}\n".formatted(++id, value).replace('\'', '"'));
    }
    desk.write("in.jsonl", rows.toString());
    String out = "out." + extension;

    desk.run(
        "run", "source: {file: in.jsonl}\ntargets: [{file: " + out + ", partition_by: k}]", "");
    desk.run(
        "run",
        "source: {file: " + out + "}\nsteps: [{op: sort, by: [id]}]",
        "--output @back.jsonl");

    assertThat(desk.read("back.jsonl")).isEqualTo(rows.toString());
    assertThat(tree(out))
        .hasSize(18)
        .contains("k=..%2F..%2Fx/part-refinery." + extension, "k=__HIVE_DEFAULT_PARTITION__");
    assertThat(desk.files()).containsExactlyInAnyOrder("flow.yaml", "in.jsonl", out, "back.jsonl");
  }

  @Test
  void allFilesHaveOneSchema() throws IOException {
    desk.write("in.csv", "k,price,qty\na,1.5,\nb,2.125,3\n");

    desk.run("run", flow("format: parquet, partition_by: k"), "");

    assertThat(desk.run("check", "source: {file: out/k=a/part-refinery.parquet}", "").out())
        .containsPattern("qty +integer");
    desk.run("run", "source: {file: out}", "--output @back.csv");
    assertThat(desk.read("back.csv")).isEqualTo("price,qty,k\n1.500,,a\n2.125,3,b\n");
  }

  @Test
  void aRunReplacesAllPartitionsOrNone() throws IOException {
    String flow =
        flow("format: csv, partition_by: [y, m]")
            + "\nsteps: [{op: assert, that: id < 9, on_error: fail}, {op: assert, that: id < 7}]";
    desk.write("in.csv", "id,y,m\n1,2025,12\n2,2026,1\n3,2025,12\n");
    desk.run("run", flow, "");
    List<String> first = tree("out");
    assertThat(desk.read("out/y=2025/m=12/part-refinery.csv")).isEqualTo("id\n1\n3\n");

    for (String failing : List.of("4,2027,1\n9,2027,2\n", "4,2027,1\n7,2027,2\n8,2027,2\n")) {
      desk.write("in.csv", "id,y,m\n" + failing);
      assertThat(desk.run("run", flow, "").status()).isEqualTo(1);
      assertThat(tree("out")).isEqualTo(first);
    }

    desk.write("in.csv", "id,y,m\n5,2026,1\n");
    desk.run("run", flow, "");
    assertThat(tree("out")).containsExactly("y=2026", "y=2026/m=1", "y=2026/m=1/part-refinery.csv");
    assertThat(desk.read("out/y=2026/m=1/part-refinery.csv")).isEqualTo("id\n5\n");
  }

  @Test
  void aFolderWithOtherFilesIsLeftAlone() throws IOException {
    desk.write("in.csv", "id,k\n1,a\n");
    desk.write("out/k=a/part-0.csv", "id\n7\n");

    Desk.Result result = desk.run("run", flow("format: csv, partition_by: k"), "");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("k=a/part-0.csv in it is no partition that Refinery wrote");
    assertThat(tree("out")).containsExactly("k=a", "k=a/part-0.csv");
  }

  @Test
  void aValueThatCannotNameAFolderIsAReject() throws IOException {
    desk.write("in.csv", "id,k\n1,a\n2," + "é".repeat(50) + "\n");
    Files.setPosixFilePermissions(
        Files.createDirectory(desk.folder().resolve("out")),
        PosixFilePermissions.fromString("rwx------"));

    assertThat(desk.run("run", flow("format: csv, partition_by: k"), "").err())
        .contains("2 in, 1 out, 0 filtered, 1 rejected");
    assertThat(desk.read("out.rejects.jsonl")).contains("\"row\":2", "too long for a folder");
    assertThat(Files.getPosixFilePermissions(desk.folder().resolve("out.rejects.jsonl")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void tooManyPartitionsAreRefusedBeforeAnyIsWritten() throws IOException {
    desk.write(
        "in.csv",
        IntStream.rangeClosed(0, Limits.PARTITIONS)
            .mapToObj(id -> id + ",x\n")
            .collect(Collectors.joining("", "id,k\n", "")));

    assertThat(desk.run("run", flow("format: csv, partition_by: id"), "").err())
        .contains("more than 10,000 partitions");
    assertThat(desk.folder().resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "check|file: in.csv|{file: out.csv, partition_by: kk}|there is no column",
        "check|file: in.csv|{file: out.csv, partition_by: [id, k]}|the files would have none",
        "check|topic: t|{file: out.csv, partition_by: k}|a stream's files are not partitioned",
        "check|file: in.csv|{dataset: d, partition_by: k}|partition_by",
        "run|file: '**/*.csv'|{file: out.csv, partition_by: k}|would share files with the input",
        "run|file: in.csv|{file: out.csv, partition_by: k}, {file: out.csv/all.csv}|would share files"
      })
  void whatCannotBePartitionedIsRefused(String command, String source, String targets, String cause)
      throws IOException {
    desk.write("in.csv", "id,k\n1,a\n");

    Desk.Result result =
        desk.run(command, "source: {" + source + "}\ntargets: [" + targets + "]", "");

    assertThat(result.err()).contains(cause);
    assertThat(result.status()).isEqualTo(2);
  }

  private static String flow(String target) {
    return "source: {file: in.csv}\ntargets: [{file: out/, " + target + "}]";
  }

  private List<String> tree(String name) throws IOException {
    Path folder = desk.folder().resolve(name);
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.skip(1).map(path -> folder.relativize(path).toString()).sorted().toList();
    }
  }
}
