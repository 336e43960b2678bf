package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileCommandTest {
  private static final String ORDERS =
      "id,qty,price,town\n1,2,1.50,Ulm\n2,4,3.00,Ulm\n3,NA,4.5,<b>\u001b\nbroken\n4,9,6,\n";

  @TempDir private Path folder;

  @BeforeEach
  void writeOrders() throws IOException {
    write("orders.csv", ORDERS);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private Desk.Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words =
        Stream.of(arguments).map(word -> word.replace("@", folder + "/")).toArray(String[]::new);
    int status = Refinery.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Desk.Result(status, out.toString(), err.toString());
  }

  private JsonNode json(String... arguments) throws IOException {
    Desk.Result result =
        run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new));
    assertThat(result.status()).as(result.err()).isZero();
    return new ObjectMapper().readTree(result.out());
  }

  @Test
  void givesEveryNamedFigureAsJson() throws IOException {
    JsonNode report = json("profile", "@orders.csv");
    assertThat(report.get("rows").asInt()).isEqualTo(4);
    assertThat(report.at("/columns/1").toString())
        .contains(
            "\"name\":\"qty\"",
            "\"type\":\"integer\"",
            "\"meaning\":\"integer\"",
            "\"values\":3",
            "\"nulls\":1",
            "\"distinct\":3",
            "\"unique\":3",
            "\"null_proportion\":0.25",
            "\"distinct_proportion\":1",
            "\"unique_proportion\":1",
            "\"min\":2",
            "\"max\":9",
            "\"mean\":5",
            "\"stddev\":3.6055512754",
            "\"stddev_population\":2.9439",
            "\"variance\":13",
            "\"coefficient_of_variation\":72.111",
            "\"q1\":3",
            "\"median\":4",
            "\"q3\":6.5",
            "\"iqr\":3.5",
            "\"top\":[{",
            "\"histogram\":[{",
            "\"approximate\":[]");
  }

  @Test
  void printsTablesAndSaysWhatItLeftOut() {
    Desk.Result result = run("profile", "@orders.csv", "--level", "advanced");
    assertThat(result.out())
        .contains(
            "4 rows, 4 columns", "█·█····█", "Ulm (66.7%)", "Candidate keys: id", "<b>\\u001b");
    assertThat(result.err()).contains("1 of 5 records could not be used", "row 4: it has 1 cell");
    assertThat(run("profile", "@orders.csv", "--level", "basic").out())
        .contains("DISTINCT")
        .doesNotContain("MEDIAN");
  }

  @Test
  void filtersSamplesAndTakesSourceOptions() throws IOException {
    assertThat(
            json("profile", "@orders.csv", "--where", "town = 'Ulm' AND qty > 2")
                .get("rows")
                .asInt())
        .isOne();
    assertThat(json("profile", "@orders.csv", "--sample", "2"))
        .isEqualTo(json("profile", "@orders.csv", "--sample", "2"));
    assertThat(json("profile", "@orders.csv", "--sample", "2").get("rows").asInt()).isEqualTo(2);
    JsonNode report =
        json(
            "profile",
            "@orders.csv",
            "--nulls",
            "Ulm",
            "--column",
            "id=string",
            "--header",
            "1",
            "--footer",
            "1");
    assertThat(report.at("/columns/0/type").asText()).isEqualTo("string");
    assertThat(report.at("/columns/3/nulls").asInt()).isEqualTo(2);
  }

  @Test
  void refusesWithTheCause() {
    assertThat(run("profile", "@orders.csv", "--where", "qyt > 1"))
        .satisfies(result -> assertThat(result.err()).contains("--where:1:1", "qty"))
        .extracting("status", "out")
        .containsExactly(2, "");
    assertThat(run("profile", "@orders.csv", "--sample", "0").err()).contains("from 1");
    assertThat(run("profile", "@orders.csv", "--html", "@orders.csv").err())
        .contains("is the input");
    assertThat(run("profile", "--table", "t").err()).contains("--connection");
    assertThat(run("profile", "--table", "t", "--connection", "nowhere").err())
        .contains("REFINERY_CONNECTION_NOWHERE");
    assertThat(run("profile", "@none.csv").status()).isEqualTo(2);
  }

  @Test
  void writesAPageInWhichValuesStayText() throws IOException {
    assertThat(
            run("profile", "@orders.csv", "--level", "advanced", "--html", "@report.html").status())
        .isZero();
    assertThat(Files.readString(folder.resolve("report.html")))
        .contains(
            "<h1>orders.csv</h1>",
            "&lt;b&gt;\\u001b",
            "class=\"histogram\"",
            "Strongest correlations")
        .doesNotContain("<b>", "<script", "src=", "href=");
  }

  @Test
  void runsAJobOnASourceOrOnAFlowsOutput() throws IOException {
    write(
        "job.yaml",
        "name: j\nsource: {file: orders.csv}\nprofile: {level: basic, filters: [id > 1, id < 4]}\n");
    assertThat(json("profile", "@job.yaml").toString())
        .contains("\"level\":\"basic\"", "\"rows\":2");
    write(
        "flows/flow.yaml",
        "name: f\nsource: {file: ../orders.csv}\nsteps: [{op: formula, column: total, expression: qty * price}]\ntargets: [{file: out.csv}]\n");
    write("job.yaml", "name: j\nflow: flows/flow.yaml\nprofile: {filters: total > 5}\n");
    assertThat(json("profile", "@job.yaml").at("/columns/4/mean").asDouble()).isEqualTo(33);
    assertThat(json("profile", "@flows/flow.yaml").at("/columns/4/min").asInt()).isEqualTo(3);
    assertThat(folder.resolve("flows/out.csv")).doesNotExist();
    write("job.yaml", "name: j\nsource: {file: orders.csv}\nprofile:\n  filters: [idd > 1]\n");
    assertThat(run("profile", "@job.yaml").err()).contains("job.yaml:4:13", "no column \"idd\"");
  }

  @Test
  void comparesTwoFiles() throws IOException {
    write("later.jsonl", "{\"qty\":20,\"town\":\"Bonn\",\"tax\":1}\n{\"qty\":20}\n");
    assertThat(run("drift", "@orders.csv", "@later.jsonl").out())
        .contains(
            "4 rows before, 2 after",
            "New columns: tax",
            "Vanished columns: id, price",
            "25.0% → 50.0%",
            "Bonn");
    assertThat(json("drift", "@orders.csv", "@later.jsonl").at("/columns/0/distance").asDouble())
        .isEqualTo(1);
  }
}
