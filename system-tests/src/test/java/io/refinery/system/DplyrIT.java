package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Servers;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs pipelines with Refinery and with real R, and compares the tables. */
@Tag("long")
class DplyrIT {
  private static final Path OWN = Path.of("src/test/resources/dplyr").toAbsolutePath();

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> everyPipelineGivesTheTableThatRGives() throws IOException {
    Needs.program("Rscript", "r-cran-dplyr");
    Map<String, Path> tables =
        Map.of(
            "flights", Built.data("nycflights13/flights-2013-01.csv"),
            "planes", Built.data("nycflights13/planes.csv"),
            "airports", Built.data("nycflights13/airports.csv"),
            "airlines", Built.data("nycflights13/airlines.csv"),
            "beers", Built.data("raha/beers/clean.csv"),
            "dirty", Built.data("raha/beers/dirty.csv"),
            "hospital", Built.data("raha/hospital/clean.csv"),
            "numacc", Built.data("nist/NumAcc4.csv"),
            "odd", OWN.resolve("odd.csv"));
    List<String> pipelines =
        Files.readAllLines(OWN.resolve("pipelines.txt")).stream()
            .filter(line -> line.matches("[^#].*") && line.contains(System.getProperty("only", "")))
            .toList();
    List<String> runs = new ArrayList<>();
    for (int n = 0; n < pipelines.size(); n++) {
      runs.add(prepare(n, pipelines.get(n), tables));
    }
    Files.write(folder.resolve("runs"), runs);

    List<String> r =
        new ArrayList<>(List.of("env", "LC_ALL=C.UTF-8", "Rscript", OWN + "/reference.R", "."));
    tables.forEach((name, file) -> r.add(name + "=" + file));
    Running reference = Running.start(folder, r);
    String jar = Built.ROOT.resolve("cli/target/refinery.jar").toString();
    String heap = "-Xmx" + System.getProperty("heap", "512m");
    Running.start(folder, List.of(Running.java(), heap, "-cp", jar, OWN + "/RunAll.java", "runs"))
        .lateResult();
    Servers.report(pipelines.size() + " pipelines, against " + reference.lateResult().strip());

    assertThat(pipelines).isNotEmpty();
    return IntStream.range(0, pipelines.size())
        .mapToObj(n -> dynamicTest(pipelines.get(n), () -> compare(n, pipelines.get(n))));
  }

  @Test
  void theComparisonNoticesEachKindOfDifference() {
    List<String> table = List.of("[\"a\",\"b\"]", "[1,\"x\"]");

    assertThat(difference(List.of("{\"a\":1.0000000000001,\"b\":\"x\"}"), table)).isEmpty();
    assertThat(difference(List.of(), table)).isEqualTo("0 rows, and in R 1");
    assertThat(
            List.of(
                "{'a':1.000001,'b':'x'}",
                "{'a':'1','b':'x'}",
                "{'a':1,'b':null}",
                "{'b':'x','a':1}"))
        .noneMatch(row -> difference(List.of(row.replace('\'', '"')), table).isEmpty());
  }

  /** Writes a pipeline for both, and gives the arguments that run its flow. */
  private String prepare(int n, String code, Map<String, Path> tables) throws IOException {
    Files.writeString(folder.resolve(n + ".R"), code + "\n");
    var source =
        Map.of("file", tables.get(code.split(" ", 2)[0]).toString(), "nulls", List.of("NA"));
    Http.JSON.writeValue(
        folder.resolve(n + ".yaml").toFile(),
        Map.of(
            "name",
            "dplyr",
            "source",
            source,
            "steps",
            List.of(Map.of("op", "dplyr", "code", code))));
    StringBuilder run =
        new StringBuilder(
            "run\t%1$d.yaml\t--output=%1$d.jsonl\t--rejects=%1$d.rejects".formatted(n));
    tables.forEach(
        (name, file) ->
            run.append(code.contains("_join(" + name) ? "\t--dataset=" + name + "=" + file : ""));
    return run.toString();
  }

  private void compare(int n, String code) throws IOException {
    String said = code + "\n" + Files.readString(folder.resolve(n + ".yaml.log"));
    assertThat(folder.resolve(n + ".rejects")).as("%s", said).isEmptyFile();
    List<String> rows = Files.readAllLines(folder.resolve(n + ".jsonl"));
    assertThat(difference(rows, Files.readAllLines(folder.resolve(n + ".expected"))))
        .as("%s", code)
        .isEmpty();
  }

  /** The first way in which the rows are not R's table, whose first line has the names. */
  private static String difference(List<String> rows, List<String> table) {
    JsonNode names = Http.json(table.get(0));
    if (!names.isArray()) {
      return names.asText();
    }
    for (int n = 1; n <= rows.size() && n < table.size(); n++) {
      JsonNode row = Http.json(rows.get(n - 1));
      JsonNode wanted = Http.json(table.get(n));
      if (!names.equals(
          Http.JSON.valueToTree(row.properties().stream().map(Map.Entry::getKey).toList()))) {
        return "row %d is %s, and R has the columns %s".formatted(n, row, names);
      }
      for (int column = 0; column < names.size(); column++) {
        if (!isSame(row.get(names.get(column).asText()), wanted.get(column))) {
          return "row %d is %s, and in R %s".formatted(n, row, wanted);
        }
      }
    }
    int inR = table.size() - 1;
    return rows.size() == inR ? "" : rows.size() + " rows, and in R " + inR;
  }

  /** R's last bits differ between processors. */
  private static boolean isSame(JsonNode got, JsonNode wanted) {
    if (!got.isNumber() || !wanted.isNumber()) {
      return got.equals(wanted);
    }
    double apart = Math.abs(got.asDouble() - wanted.asDouble());
    return apart <= Math.max(1e-13, 1e-12 * Math.abs(wanted.asDouble()));
  }
}
