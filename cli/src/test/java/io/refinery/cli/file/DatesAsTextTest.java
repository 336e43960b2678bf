package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatesAsTextTest {
  private static final String MONTH = "{op: formula, column: m, expression: month(d)}";
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "02/03/2026|31/01/2026",
        "03/02/2026|01/31/2026",
        "02.03.2026|31.01.2026",
        "2026/03/02|2026/01/31",
        "2 March 2026|31 January 2026",
        "Mar 2, 2026|Jan 31, 2026"
      })
  void whateverTakesADateReadsTextAsItsColumnSettlesIt(String march, String january)
      throws IOException {
    write("in.json", march, january, "N/A");
    desk.run("run", "source: {file: in.json}", "--output @in.xlsx");
    String steps =
        """
        steps:
          - {op: sort, by: [d]}
          - {op: formula, column: m, expression: month(d)}
          - {op: formula, column: late, expression: "d >= '2026-03-01'"}
          - {op: formula, column: same, expression: "d == '2026-03-02'"}
          - {op: add_to_date, column: d, amount: 1, unit: day, into: next}
          - {op: date_difference, from: d, to: next, unit: day, into: days}
          - {op: convert, column: d, to: date, into: day}
        """;

    for (String file : new String[] {"in.json", "in.xlsx"}) {
      assertThat(desk.run("run", "source: {file: " + file + "}\n" + steps, "--output @o.tsv").err())
          .contains("3 in, 3 out");
      assertThat(desk.read("o.tsv").replace('\t', '|').lines().skip(1))
          .containsExactly(
              january + "|1|false|false|2026-02-01|1|2026-01-31",
              march + "|3|true|true|2026-03-03|1|2026-03-02",
              "N/A|||false|||");
    }
  }

  @Test
  void aWindowAndADeclaredTypeReadThemToo() throws IOException {
    write("in.json", "02/03/2026", "31/01/2026");

    desk.run(
        "run",
        "source: {file: in.json}\nsteps: [{op: aggregate, window: {time: d, size: 1d}, values: {n: count()}}]",
        "--output @windows.csv");

    desk.run("run", "source: {file: in.json, columns: {d: date}}", "--output @declared.jsonl");

    assertThat(desk.read("declared.jsonl")).contains("2026-03-02", "2026-01-31");
    assertThat(desk.read("windows.csv")).contains("2026-03-02T", "2026-01-31T");
  }

  @Test
  void aColumnThatFitsBothOrdersIsRefusedWithThatCause() throws IOException {
    write("in.json", "02/03/2026", "04/01/2026");

    Desk.Result result =
        desk.run("run", "source: {file: in.json}\nsteps: [" + MONTH + "]", "--output @o.csv");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .contains("day and month could swap in 02/03/2026", "dd/MM/yyyy", "MM/dd/yyyy");
  }

  @Test
  void whereNoOneFormatFitsEachValueMustSettleItself() throws IOException {
    write("in.json", "31/01/2026", "02/28/2026", "04/04/2026", "05/06/2026");

    desk.run("run", "source: {file: in.json}\nsteps: [" + MONTH + "]", "--output @o.csv");

    assertThat(desk.read("o.csv")).isEqualTo("d,m\n31/01/2026,1\n02/28/2026,2\n04/04/2026,4\n");
    assertThat(desk.read("o.csv.rejects.jsonl")).contains("could be 2026-06-05 or 2026-05-06");
  }

  @Test
  void convertWantsAFormatWhereTheColumnSettlesNone() throws IOException {
    write("in.json", "31/01/2026", "02/28/2026", "2026-04-04");
    String flow = "source: {file: in.json}\nsteps: [{op: convert, column: d, to: date}]";

    assertThat(desk.run("run", flow, "--output @o.csv").err()).contains("1 out", "2 rejected");
  }

  @Test
  void oneInputsOrderIsNotTakenForAnothers() throws IOException {
    write("eu.json", "31/01/2026");
    write("us.json", "01/31/2026", "02/03/2026");

    desk.run(
        "run",
        "sources: {eu: {file: eu.json}, us: {file: us.json}}\n"
            + "steps: [{op: formula, input: [eu, us], column: m, expression: month(d)}]",
        "--output @o.csv");

    assertThat(desk.read("o.csv")).isEqualTo("d,m\n31/01/2026,1\n01/31/2026,1\n");
    assertThat(desk.read("o.csv.rejects.jsonl")).contains("could be");
  }

  private void write(String file, String... dates) throws IOException {
    desk.write(
        file,
        Stream.of(dates).map(date -> "{\"d\":\"" + date + "\"}\n").collect(Collectors.joining()));
  }
}
