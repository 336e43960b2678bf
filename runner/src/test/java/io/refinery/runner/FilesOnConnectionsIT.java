package io.refinery.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.testing.TestBucket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesOnConnectionsIT {
  private static TestBucket bucket;
  @TempDir Path folder;
  @TempDir Path desk;

  @BeforeAll
  static void start(@TempDir Path data) throws Exception {
    bucket = TestBucket.start(data);
  }

  @AfterAll
  static void stop() {
    bucket.close();
  }

  private Connections connections() {
    return Connections.in(
        Map.of(
            "REFINERY_CONNECTION_DROP", folder.toUri().toString(),
            "REFINERY_CONNECTION_LAKE", bucket.urlWithSecret(""),
            "REFINERY_CONNECTION_RAW", bucket.urlWithSecret("raw")));
  }

  private FileRun.Report run(String source, String steps, String target) {
    Flow flow =
        Flow.parse(
            "name: f\nsource: {%s}\nsteps: [%s]\ntargets: [{%s}]".formatted(source, steps, target));
    return new FileRun(
            flow,
            desk.resolve("f.yaml"),
            null,
            null,
            desk.resolve("rejects.jsonl"),
            Map.of(),
            connections())
        .execute(note -> {}, note -> {});
  }

  @Test
  void rowsGoFromAFolderThroughABucketAndBack() throws IOException {
    Files.writeString(folder.resolve("in.csv"), "code,price\n007,1.50\n");

    FileRun.Report report =
        run("connection: drop, file: in.csv", "", "connection: lake, file: raw/a.parquet");
    run("connection: raw, file: a.parquet", "", "connection: lake, file: packed/a.csv.gz");
    run("connection: lake, file: packed/a.csv.gz", "", "connection: drop, file: new/out.csv");

    assertThat(report.outputs()).containsExactly("s3://lake/raw/a.parquet");
    assertThat(folder.resolve("new/out.csv")).hasSameTextualContentAs(folder.resolve("in.csv"));
  }

  @Test
  void partitionsAreReplacedAndReadOnBothKinds() throws IOException {
    for (String connection : List.of("connection: lake", "connection: drop")) {
      String target = connection + ", file: sales/, format: parquet, partition_by: city";
      Files.writeString(desk.resolve("in.csv"), "id,city\n1,Oslo\n2,Köln/Süd\n");
      run("file: in.csv", "", target);
      Files.writeString(desk.resolve("in.csv"), "id,city\n3,Köln/Süd\n4,Rome\n");
      run("file: in.csv", "", target);

      for (String source : List.of("sales", "sales/", "'s*/city=*/*.parquet'")) {
        run(connection + ", file: " + source, "", "file: back.csv");
        assertThat(desk.resolve("back.csv")).hasSameBinaryContentAs(desk.resolve("in.csv"));
      }
      assertThatThrownBy(
              () -> run(connection + ", file: sales", "", connection + ", file: sales/a.csv"))
          .hasMessageContaining("would share files with the input");
    }
  }

  @Test
  void aRunThatFailsLeavesNothingInTheBucket() throws IOException {
    Files.writeString(folder.resolve("in.csv"), "n\n1\nx\n");

    assertThatThrownBy(
            () ->
                run(
                    "connection: drop, file: in.csv",
                    "{op: convert, column: n, to: integer, on_error: fail}",
                    "connection: lake, file: failed/a.csv"))
        .isInstanceOf(DataFailure.class);
    assertThat(((FileConnection) connections().find("lake")).store().list("failed/")).isEmpty();
  }

  @Test
  void aTargetThatIsTheSourceIsRefusedHoweverItIsSpelt() throws IOException {
    Path local = Files.writeString(folder.resolve("in.csv"), "n\n1\n");

    assertThatThrownBy(
            () -> run("connection: lake, file: raw/b.csv", "", "connection: raw, file: ./b.csv"))
        .hasMessageContaining("also the input");
    assertThatThrownBy(() -> run("file: " + local, "", "connection: drop, file: in.csv"))
        .hasMessageContaining("also the input");
  }

  @Test
  void aFileOutsideItsConnectionIsRefusedInTheFlow() {
    assertThatThrownBy(() -> run("connection: drop, file: ../in.csv", "", "file: out.csv"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("may lead out of its folder");
  }
}
