package io.refinery.cli.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderSourceTest {
  private static final String FOLDER = "source: {file: in}";
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @Test
  void aFolderIsReadInTheOrderOfItsNamesWithoutWhatToolsLeaveThere() throws IOException {
    desk.write("in/part-10.csv", "id,n\n10,a\n");
    desk.write("in/part-2.CSV", "id,n\n2,b\n");
    desk.write("in/z/part-1.csv", "id,n\n11,c\n");
    desk.write("in/empty.csv", "");
    desk.write("in/header.csv", "id,n\n");
    desk.write("in/README.md", "Exports of the shop.\n");
    for (String hidden : List.of("_SUCCESS", ".a.csv", "~$a.xlsx", "_temporary/0/a.csv")) {
      desk.write("in/" + hidden, "id,n\n99,x\n");
    }

    Desk.Result result = desk.run("run", FOLDER, "--output @o.jsonl");

    assertThat(rows())
        .containsExactly("{'id':2,'n':'b'}", "{'id':10,'n':'a'}", "{'id':11,'n':'c'}");
    assertThat(result.err())
        .contains("4 files are read", "README.md: left out", "empty.csv: left out");
  }

  @ParameterizedTest
  @CsvSource({
    "2026/*.csv,1 2",
    "*/a.csv,3 1",
    "**/b.csv,2 4",
    "202?,3 1 2 4",
    "2026/,1 2 4",
    "what?.csv,5"
  })
  void aPatternTakesWhatItMatches(String pattern, String ids) throws IOException {
    List<String> names = List.of("2026/a", "2026/b", "2025/a", "2026/x/b", "what?", "whats");
    for (String name : names) {
      desk.write(name + ".csv", "id\n" + (names.indexOf(name) + 1) + "\n");
    }

    desk.run("run", "source: {file: '" + pattern + "'}", "--output @o.tsv");

    assertThat(desk.read("o.tsv").lines().skip(1)).containsExactly(ids.split(" ", -1));
  }

  @Test
  void eachFileHasItsOwnLayoutEncodingAndColumns() throws IOException {
    desk.write("in/a.csv", "id,name,price\n1,Zoë,1.5\n");
    desk.write("in/b.csv", "Sales in March\n\nPrice;ID;note\n1.250,5;2;x\n2,5;3;y\n");
    Files.writeString(desk.folder().resolve("in/c.tsv"), "id\tname\tprice\n4\tÅsa\t7\n", UTF_16);

    Desk.Result result = desk.run("run", FOLDER, "--output @o.jsonl");

    assertThat(rows())
        .containsExactly(
            "{'id':1,'name':'Zoë','price':1.5,'note':null}",
            "{'id':2,'name':null,'price':1250.5,'note':'x'}",
            "{'id':3,'name':null,'price':2.5,'note':'y'}",
            "{'id':4,'name':'Åsa','price':7,'note':null}");
    assertThat(result.err()).contains("column \"name\" is missing from b.csv");
  }

  @Test
  void typesAreThoseThatTheFilesWouldHaveAsOne() throws IOException {
    desk.write("in/a.csv", "zip,day,qty,v\n10115,02/03/2026,NA,3.1\n");
    desk.write("in/b.csv", "zip,day,qty,v\n01067,31/03/2026,4,3.10\n");

    Desk.Result result = desk.run("run", FOLDER, "--output @o.jsonl");

    assertThat(rows())
        .containsExactly(
            "{'zip':'10115','day':'2026-03-02','qty':null,'v':3.1}",
            "{'zip':'01067','day':'2026-03-31','qty':4,'v':3.10}");
    assertThat(result.err()).contains("is an integer in a.csv").doesNotContain("could swap");
    assertThat(
            desk.run(
                    "run", FOLDER + "\nsteps: [{op: deduplicate, columns: [v]}]", "--output @o.csv")
                .err())
        .contains("holds both 3.1 and 3.10");
    assertThat(desk.run("check", "source: {file: in/*.csv}", "").out()).contains("date", "integer");
  }

  @Test
  void formatsMixAndRowsSurviveASort() throws IOException {
    desk.write("a.json", "{\"id\":3,\"code\":7,\"tags\":[1.50]}");
    desk.write("in/b.jsonl", "{\"code\":\"x\",\"id\":1}\n");
    desk.write("in/c.csv", "id,code\n2,1.50\n");
    desk.write("in/none.json", "[]");
    desk.run("run", "source: {file: a.json}", "--output @in/a.parquet");

    desk.run("run", FOLDER + "\nsteps: [{op: sort, by: [id]}]", "--output @o.jsonl");

    assertThat(rows())
        .containsExactly(
            "{'code':'x','id':1}", "{'id':2,'code':'1.50'}", "{'id':3,'code':'7','tags':[1.50]}");
  }

  @Test
  void foldersCalledNameAndValueAreColumns() throws IOException {
    desk.write("in/year=2025/city=S%C3%A3o%2FP+%/a.csv", "id\n1\n");
    desk.write("in/year=2026/city=__HIVE_DEFAULT_PARTITION__/a.csv", "id\n2\n");

    desk.run("run", FOLDER, "--output @o.jsonl");
    assertThat(rows())
        .containsExactly(
            "{'id':1,'year':2025,'city':'São/P+%'}", "{'id':2,'year':2026,'city':null}");

    desk.run("run", "source: {file: in/year=2026, columns: {year: string}}", "--output @o.jsonl");
    assertThat(rows()).containsExactly("{'id':2,'year':'2026','city':null}");
  }

  @Test
  void rejectsNameTheirFileAndRowAndRunAgainAsTheyWereRead() throws IOException {
    desk.write(
        "in/y=1/a.csv", "id,zip,price,day\n1,01067,1.5,01/31/2026\n2,10115,2.5,01/02/2026\n");
    desk.write(
        "in/y=2/b.csv", "day;id;zip;price\n31.01.2026;3;20095;1,5\n01.02.2026;4;20095;1.250\n");
    desk.run("run", FOLDER, "--output @o.jsonl");
    List<String> all = rows();

    desk.run(
        "run",
        FOLDER + "\nsteps: [{op: assert, that: id % 2 == 1}]",
        "--output @kept.csv --rejects @rejects.jsonl");
    desk.run("run", FOLDER, "--input @rejects.jsonl --output @o.jsonl");

    assertThat(desk.read("rejects.jsonl").lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("{\"row\":2,").contains("in/y=1/a.csv\""),
            line -> assertThat(line).startsWith("{\"row\":2,").contains("in/y=2/b.csv\""));
    assertThat(rows()).containsExactly(all.get(1), all.get(3));
    assertThat(all.get(3))
        .isEqualTo("{'id':4,'zip':'20095','price':1250,'day':'2026-02-01','y':2}");
    assertThat(
            desk.run(
                    "run",
                    FOLDER + "\nsteps: [{op: assert, that: id != 3, on_error: fail}]",
                    "--output @o.csv")
                .err())
        .containsPattern("row 1 of .*b.csv");
  }

  @Test
  void aFolderStandsInForASourceOrADataset() throws IOException {
    desk.write("in/a.csv", "id\n1\n2\n");
    desk.write("names/a.csv", "id,name\n1,x\n");
    desk.write("names/b.csv", "id,name\n2,y\n");

    desk.run(
        "run",
        "source: {topic: t}\nsteps: [{op: join, dataset: names, keys: {id: id}}]",
        "--input @in --dataset names=@names/*.csv --output @o.jsonl");

    assertThat(rows()).containsExactly("{'id':1,'name':'x'}", "{'id':2,'name':'y'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "in/*.json|o.csv||no file matches",
        "in|in/o.csv||would share files with the input",
        "in/*.csv|in/o.csv||would share files with the input",
        "in|o.csv|in/_delta_log/0.json|Delta",
        "in|o.csv|in/_refinery_unfinished|was stopped",
        "in|o.csv|in/b.csv|b.csv has none of the columns"
      })
  void whatWouldGiveWrongRowsIsRefused(String source, String output, String other, String cause)
      throws IOException {
    desk.write("in/a.csv", "id\n1\n");
    desk.write(other == null ? "other.csv" : other, "x,y\n1,2\n");

    Desk.Result result = desk.run("run", "source: {file: '" + source + "'}", "--output @" + output);

    assertThat(result.err()).contains(cause);
    assertThat(result.status()).isEqualTo(2);
    assertThat(desk.folder().resolve(output)).doesNotExist();
  }

  @Test
  void aFolderThatLinksToItselfIsRefused() throws IOException {
    desk.write("in/a.csv", "id\n1\n");
    Files.createSymbolicLink(desk.folder().resolve("in/again"), Path.of("."));

    assertThat(desk.run("run", FOLDER, "--output @o.csv").err()).contains("link in a circle");
  }

  private List<String> rows() throws IOException {
    return desk.read("o.jsonl").replace('"', '\'').lines().toList();
  }
}
