package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Span;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.editor.Advice;
import io.refinery.service.editor.ColumnSummary;
import io.refinery.service.editor.Download;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.Grid;
import io.refinery.service.editor.Grid.GridRow;
import io.refinery.service.editor.Grid.Showing;
import io.refinery.service.editor.Lens;
import io.refinery.service.editor.Remark;
import io.refinery.service.editor.SheetReport;
import io.refinery.service.editor.SheetReport.StepCounts;
import io.refinery.service.editor.SheetReport.StepReport;
import io.refinery.service.editor.TextOffer;
import io.refinery.service.editor.View;
import io.refinery.service.editor.View.Sampling;
import io.refinery.service.project.DraftLibrary;
import io.refinery.testing.SharedBroker;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EditorIT {
  private static final String PROJECT = "default";
  private static final Wire WIRE = new Wire(SharedBroker.bootstrap());
  private static Instance server;
  private static Editor editor;
  private static Path workspace;
  private static String orders;
  private static String numbers;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    server = new Instance(WIRE.bootstrap(), data);
    workspace = data.resolve("workspace");
    editor = server.control.editor();
    orders =
        upload("orders.csv", "name,qty,price\n ann ,3,1.50\nbob,x,2\nbroken\ncy,1,\nann,2,4\n");
    numbers =
        upload(
            "numbers.csv",
            IntStream.rangeClosed(1, 25_000)
                .mapToObj(n -> n + "\n")
                .collect(Collectors.joining("", "n\n", "")));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String upload(String name, String content) throws IOException {
    return "file: "
        + server
            .control
            .files("default")
            .add(name, new ByteArrayInputStream(content.getBytes(UTF_8)));
  }

  private static View view(String source, String... steps) {
    return view(Sampling.FIRST, source, steps);
  }

  private static View view(Sampling sample, String source, String... steps) {
    String flow =
        "name: draft\nsource: {%s}\nsteps: [%s]\n".formatted(source, String.join(", ", steps));
    return new View(flow, steps.length, sample, 0);
  }

  private static SheetReport preview(View view, Showing show) {
    return editor.preview(PROJECT, view, new Grid.Window(show, "qty", 0, 500, 0, 20));
  }

  private static List<String> firstColumn(View view) {
    return editor.sheet(PROJECT, view).rows().stream().map(row -> row.text(0)).toList();
  }

  private static String downloaded(View view) throws IOException {
    return downloaded(view, Download.Kind.EXACT_CSV);
  }

  private static String downloaded(View view, Download.Kind kind) throws IOException {
    Download download = editor.download(PROJECT, view, kind);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    download.sendTo(out);
    assertThat(download.file()).doesNotExist();
    return out.toString(UTF_8);
  }

  @ParameterizedTest
  @EnumSource(names = {"FIRST", "ALL"})
  void showsTheRowsAtAnySourceStepOrRouteOfAGraph(Sampling sample) throws IOException {
    String flow =
        """
        name: draft
        sources: {web: {%s}, shop: {%s}}
        steps:
          - {op: route, id: size, input: [web, named], routes: {large: total > 5, small: "true"}}
          - {op: rename, id: named, input: shop, column: sum, to: total}
          - {op: sort, id: sorted, input: size.large, by: total}
        targets: [{input: size.small, file: small.csv}]
        """
            .formatted(upload("web.csv", "total\n9\n1\n"), upload("shop.csv", "sum\n9\n7\n2\n"));
    Function<String, View> at = inputs -> new View(flow, 0, sample, 0, List.of(inputs.split(",")));

    SheetReport report = preview(at.apply("size.small"), Showing.KEPT);

    assertThat(report.sources()).extracting(each -> each.counts().rows()).containsExactly(2L, 3L);
    assertThat(report.steps())
        .extracting(StepReport::id)
        .containsExactly("web", "size", "named", "sorted");
    assertThat(report.steps().get(1).routes()).isEqualTo(Map.of("large", 3L, "small", 2L));
    assertThat(report.problems()).singleElement().matches(Remark::unfinished);
    assertThat(firstColumn(at.apply("size.small"))).containsExactly("1", "2");
    assertThat(firstColumn(at.apply("sorted"))).containsExactly("7", "9", "9");
    assertThat(firstColumn(at.apply("web,named"))).containsExactly("9", "1", "9", "7", "2");
    assertThat(downloaded(at.apply("sorted")).lines()).containsExactly("total", "7", "9", "9");
  }

  @Test
  void aSummaryOfASampleSaysSoAndIsExactOnAllRows() {
    String even = "{op: filter, keep: 'n % 2 == 0'}";
    String total = "{op: aggregate, values: {total: sum(n)}}";

    SheetReport sampled = preview(view(numbers, even, total), Showing.KEPT);
    SheetReport all = preview(view(Sampling.ALL, numbers, even, total), Showing.KEPT);

    assertThat(sampled.steps()).extracting(StepReport::partial).containsExactly(false, false, true);
    assertThat(all.steps()).extracting(StepReport::partial).containsOnly(false);
    assertThat(all.grid().window().get(0).cells()).containsExactly("156262500");
    assertThat(all.steps().get(1).counts()).isEqualTo(new StepCounts(12_500, 12_500, 0));
    assertThat(all.sample().records()).isEqualTo(25_000);
    assertThat(all.sample().whole()).isTrue();
    assertThat(preview(view(Sampling.ALL, numbers, even), Showing.KEPT).sample().whole()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"FIRST", "ALL"})
  void anAggregateOfChangeEventsTakesBackWhatIsDeletedOrFiltered(Sampling sample)
      throws IOException {
    String events =
"""
{'op':'c','before':null,'after':{'id':1,'v':1},'source':{}}
{'op':'c','before':null,'after':{'id':2,'v':20},'source':{}}
{'op':'c','before':null,'after':{'id':3,'v':300},'source':{}}
{'op':'d','before':{'id':2,'v':20},'after':null,'source':{}}
{'op':'u','before':{'id':3,'v':300},'after':{'id':3,'v':-1},'source':{}}
""";
    String source = upload(sample + ".jsonl", events.replace('\'', '"')) + ", envelope: debezium";

    assertThat(
            firstColumn(
                view(
                    sample,
                    source,
                    "{op: filter, keep: v > 0}",
                    "{op: aggregate, values: {sum: sum(v)}}")))
        .containsExactly("1");
  }

  @Test
  void stepsGoOnFromRowsThatLayBeyondTheSample() {
    String last = "{op: filter, keep: 'n > 24997'}";
    String sort = "{op: sort, by: -n}";

    assertThat(firstColumn(view(Sampling.ALL, numbers, last))).hasSize(3);
    assertThat(firstColumn(view(Sampling.ALL, numbers, last, sort)))
        .containsExactly("25000", "24999", "24998");
    assertThat(firstColumn(view(Sampling.ALL, numbers, sort, "{op: deduplicate}")))
        .hasSize(Limits.SAMPLE_ROWS)
        .startsWith("25000");
  }

  @Test
  void marksTheChangesOfSeveralStepsTogether() {
    View view = view(orders, "{op: trim, column: name}", "{op: convert, column: qty, to: integer}");

    Grid grid =
        editor
            .preview(
                PROJECT,
                view,
                new Grid.Window(Showing.ALL, null, 0, 9, 0, 9),
                new Lens(2, List.of(), null, null))
            .grid();

    assertThat(grid.window().get(0).before()).containsEntry(0, " ann ");
    assertThat(grid.window()).filteredOn(row -> !row.kept()).hasSize(1);
  }

  /** Each offer's title, with what it makes of the cells. The part is the one in brackets. */
  private static Map<String, List<String>> offers(String marked, String... others)
      throws IOException {
    String text = marked.replaceAll("[\\[\\]]", "");
    String rows =
        Stream.concat(Stream.of("a", text), Stream.of(others))
            .collect(Collectors.joining("\t1\n", "", "\t1\n"));
    View view = view(upload("cells.tsv", rows) + ", header: true");
    return editor
        .offersFor(PROJECT, view, "a", text, marked.indexOf('['), marked.indexOf(']') - 1)
        .stream()
        .collect(
            Collectors.toMap(
                TextOffer::title,
                offer ->
                    offer.examples().stream()
                        .map(each -> String.join("|", each.after()))
                        .toList()));
  }

  @Test
  void offersStepsThatGiveWhatWasSelectedInACell() throws IOException {
    assertThat(offers("[12.5] oz", "about -3 oz.", "A-7"))
        .containsEntry("Keep only the number", List.of("12.5", "-3", "7"));
    assertThat(offers("[12] kg", "1,200 kg")).containsEntry("Keep only the number", List.of("12"));
    assertThat(offers("Saint Louis [MO]", "Bend", "Gary IN"))
        .containsEntry("Extract 2 capitals at the end", List.of("MO", "IN"))
        .containsEntry("Split in two at the last space", List.of("Saint Louis|MO", "Gary|IN"));
    assertThat(offers("Pale Ale ([APA])", "Stout (dry, Irish)"))
        .containsEntry("Extract what is between \"(\" and \")\"", List.of("APA", "dry, Irish"));
    assertThat(offers("0.09[%]", "0.05"))
        .containsEntry("Remove \"%\"", List.of("0.09"))
        .containsKey("Replace \"%\" with something else");
    assertThat(offers("a-[x]-x", "b-y-z"))
        .containsEntry("Extract what is between \"-\" and \"-\"", List.of("x", "y"))
        .doesNotContainKeys("Extract what follows the last \"-\"", "Extract the last word");
    assertThat(offers("a[/]b/c", "d/e/f"))
        .containsEntry("Split at every \"/\"", List.of("a|b|c", "d|e|f"));
  }

  @Test
  void aBlockOfStepsDoesWhatTheyDidAndTakesOtherColumns() throws IOException {
    String source = upload("pairs.csv", "Unit Price,id,other\n2,1,30\n5,2,10\n7,3,20\n");
    String[] steps = {
      "{op: filter, keep: \"`Unit Price` > 2 and 'id' != 'x'\"}",
      "{op: formula, column: total, expression: '`Unit Price` * 1.50 + id'}",
      "{op: sort, by: -Unit Price}",
      "{op: select, columns: [total]}"
    };
    View all = view(source, steps);
    String keys =
        editor.blockOf(PROJECT, new View(all.flow(), 0, Sampling.FIRST, 0), List.of(0, 1, 2, 3));
    String block =
        "blocks: [{name: mine, description: x, category: rows, " + keys.substring(1) + "]";
    Function<String, List<String>> using =
        step -> firstColumn(new View(view(source, step).flow() + block, 1, Sampling.FIRST, 0));

    assertThat(using.apply("{op: mine}"))
        .isEqualTo(firstColumn(all))
        .containsExactly("13.50", "9.50");
    assertThat(using.apply("{op: mine, unit_price: other}"))
        .containsExactly("46.00", "33.00", "17.00");
  }

  @Test
  void aRefusalIsInWordsWithoutTheTextOrTheParsersTokens() {
    assertThatThrownBy(() -> downloaded(view(orders, "{op: trim, column: gone}")))
        .hasMessageStartingWith("there is no column \"gone\"")
        .hasMessageNotContaining("^");
    assertThat(preview(view(orders, "{op: trim"), Showing.KEPT).problems().get(0).message())
        .isEqualTo("this is not valid YAML: a comma or a closing } is missing");
  }

  @Test
  void csvForASpreadsheetHoldsNoFormula() throws IOException {
    String text = "=name,amount,code\n=1+1,-2.50,-7\n @x,3,+49 30\nplain,,-a\n";
    View view = view(upload("formulas.csv", text));

    assertThat(downloaded(view, Download.Kind.CSV))
        .isEqualTo("'=name,amount,code\n'=1+1,-2.50,-7\n' @x,3,'+49 30\nplain,,'-a\n");
    assertThat(downloaded(view, Download.Kind.EXACT_CSV)).isEqualTo(text);
  }

  @Test
  void marksWhatAStepChangesAndRejects() {
    View view = view(orders, "{op: trim, column: name}", "{op: convert, column: qty, to: integer}");

    SheetReport trimmed = preview(new View(view.flow(), 1, Sampling.FIRST, 0), Showing.AFFECTED);
    SheetReport converted = preview(view, Showing.REJECTED);

    assertThat(trimmed.grid().window())
        .extracting(GridRow::cells, GridRow::before)
        .containsExactly(tuple(List.of("ann", "3", "1.50"), Map.of(0, " ann ")));
    assertThat(converted.grid().window())
        .extracting(GridRow::number, GridRow::fault)
        .containsExactly(tuple(2L, "qty"));
    assertThat(converted.steps())
        .extracting(SheetReport.StepReport::counts)
        .containsExactly(new StepCounts(4, 0, 1), new StepCounts(4, 0, 0), new StepCounts(3, 0, 1));
    assertThat(preview(view(orders), Showing.REJECTED).grid().window().get(0).reason())
        .contains("broken");
  }

  @Test
  void previewsAndCompletesDplyr() {
    View view = view(orders, "{op: dplyr, code: 'count(who = trimws(name), sort = TRUE)'}");

    assertThat(firstColumn(view)).containsExactly("ann", "bob", "cy");
    assertThat(editor.completeDplyr(PROJECT, view, "filter(wh", 9).get(0).insert())
        .isEqualTo("who");
  }

  @Test
  void previewsAMaskAsARunWouldAndSaysIfItMatchesNothing() throws IOException {
    String people =
        upload(
            "people.jsonl",
            """
            {"user":{"from":"shop@example.com"}}
            {"user":{"from":"shop@example.com","email":"kim@example.org"}}
            {"user":{"email_address":"lee@example.org"}}
            """);

    assertThat(
            preview(view(people, "{op: mask, column: user.email}"), Showing.REJECTED).grid().rows())
        .isEqualTo(1);
    assertThat(
            preview(view(people, "{op: mask, column: user.ssn}"), Showing.KEPT).notes().toString())
        .contains("would hide nothing");
  }

  @Test
  void takesSortedRowsForUnchanged() {
    Grid sorted = preview(view(orders, "{op: sort, by: -price}"), Showing.ALL).grid();

    assertThat(sorted.window()).extracting(GridRow::number).containsExactly(5L, 2L, 1L, 4L);
    assertThat(sorted.columns()).allMatch(column -> column.changed() == 0);
  }

  @Test
  void marksEveryStepThatDoesNotFitAndRunsTheOthers() {
    View view =
        view(
            orders,
            "{op: trim, column: gone}",
            "{op: drop, column: qty}",
            "{op: formula, column: b, expression: \"price * 2 + lost\"}");

    SheetReport report = preview(view, Showing.KEPT);

    assertThat(report.problems())
        .extracting(Remark::path, Remark::inValue)
        .containsExactly(
            tuple(List.of("steps", "0", "column"), new Span(0, 4)),
            tuple(List.of("steps", "2", "expression"), new Span(12, 16)));
    assertThat(report.grid().columns())
        .extracting(Grid.GridColumn::name)
        .containsExactly("name", "price");
    assertThatThrownBy(() -> downloaded(view)).hasMessageContaining("gone");
  }

  @Test
  void answersAFaultyDraftWithItsProblems() {
    assertThat(preview(view("file: absent.csv"), Showing.KEPT).problems())
        .extracting(Remark::path)
        .containsExactly(List.of("source"));
    assertThat(preview(view("file: ../outside.csv"), Showing.KEPT).sample()).isNull();
    assertThat(preview(new View("name: [", 0, Sampling.FIRST, 0), Showing.KEPT).problems())
        .hasSize(1);

    SheetReport unfinished =
        preview(
            new View(view(orders).flow() + "targets: [{}]", 0, Sampling.FIRST, 0), Showing.KEPT);
    assertThat(unfinished.problems())
        .extracting(Remark::path)
        .containsExactly(List.of("targets", "0"));
    assertThat(unfinished.grid().rows()).isEqualTo(4);
  }

  @Test
  void summarizesAColumnAndSaysWhichTypesLoseValues() {
    ColumnSummary qty = editor.summaries(PROJECT, view(orders), List.of("qty")).get(0);

    assertThat(List.of(qty.type(), qty.meaning(), qty.valid(), qty.unfit()))
        .isEqualTo(List.of("string", "integer", 3L, Set.of("x")));
    assertThat(preview(view(orders), Showing.INVALID).grid().rows()).isEqualTo(1);
    assertThat(editor.advise(PROJECT, view(orders), "price", false, null).types())
        .contains(new Advice.TypeChoice("double", 0), new Advice.TypeChoice("integer", 1));
    assertThat(
            editor
                .summaries(PROJECT, view(orders, "{op: filter, drop: qty == 'x'}"), List.of("qty"))
                .get(0)
                .invalid())
        .isZero();
  }

  @Test
  void samplesAFileFourWaysAndDownloadsAllOfIt() throws IOException {
    String check = "{op: assert, that: n % 10000 != 0}";

    assertThat(firstColumn(view(numbers)))
        .hasSize(Limits.SAMPLE_ROWS)
        .startsWith("1")
        .endsWith("10000");
    assertThat(firstColumn(view(Sampling.NEWEST, numbers))).startsWith("15001").endsWith("25000");
    assertThat(
            firstColumn(view(Sampling.RANDOM, numbers)).stream()
                .mapToInt(Integer::parseInt)
                .average()
                .orElseThrow())
        .isBetween(12_000.0, 13_000.0);
    assertThat(firstColumn(new View(view(numbers, check).flow(), 0, Sampling.REJECTED, 0)))
        .containsExactly("10000", "20000");
    assertThat(downloaded(view(numbers, check)).lines()).hasSize(24_999);
  }

  @Test
  void endsASampleOfWideRowsAtItsSize() throws IOException {
    SheetReport wide =
        preview(
            view(upload("wide.csv", "text\n" + ("x".repeat(100_000) + "\n").repeat(20))),
            Showing.KEPT);

    assertThat(wide.sample()).isEqualTo(new SheetReport.SampleReport(10, false, List.of()));
    assertThat(wide.grid().window().get(0).cells().get(0)).hasSize(500).endsWith("…");
  }

  @Test
  void samplesATopicFromEitherEnd() throws Exception {
    WIRE.create("editor.events", 1);
    WIRE.send(
        IntStream.rangeClosed(1, 12_000)
            .mapToObj(
                n ->
                    new ProducerRecord<String, byte[]>(
                        "editor.events", (n == 5 ? "oops" : "{\"n\":" + n + "}").getBytes(UTF_8)))
            .toList());
    String topic = "topic: editor.events";

    assertThat(firstColumn(view(topic))).hasSize(9_999).startsWith("1").endsWith("10000");
    assertThat(firstColumn(view(Sampling.NEWEST, topic))).startsWith("2001").endsWith("12000");
    assertThat(firstColumn(view(Sampling.RANDOM, topic)))
        .doesNotHaveDuplicates()
        .hasSizeGreaterThan(9_990);
    assertThat(editor.topics())
        .contains("editor.events")
        .noneMatch(name -> name.startsWith("refinery."));

    View sorted = view(topic, "{op: sort, by: -n}");
    assertThat(downloaded(sorted)).startsWith("n\n10000\n9999\n");
    assertThat(
            preview(
                    new View(sorted.flow() + "targets: [{topic: out}]", 1, Sampling.FIRST, 0),
                    Showing.KEPT)
                .problems())
        .hasSize(1);
  }

  @Test
  void followsAFileThatIsWrittenAgain() throws IOException {
    View view = view("file: again.csv");
    Path file = Files.writeString(workspace.resolve("again.csv"), "a\nold\n");
    Files.setLastModifiedTime(file, FileTime.fromMillis(1_000));
    assertThat(firstColumn(view)).containsExactly("old");

    Files.writeString(file, "a\nnew\n");

    assertThat(firstColumn(view)).containsExactly("new");
  }

  @Test
  void offersAggregateFunctionsOnlyWhereTheyFit() {
    assertThat(editor.complete(PROJECT, view(orders), "su", 2, true))
        .extracting("label")
        .contains("sum", "substring");
    assertThat(editor.complete(PROJECT, view(orders), "su", 2, false))
        .extracting("label")
        .containsExactly("substring", "list_sum");
  }

  @Test
  void followsANewVersionOfADataset() {
    server.load("editor-names", "name\nbob\n");
    View view = view(orders, "{op: validate, column: name, dataset: editor-names}");
    assertThat(firstColumn(view)).containsExactly("bob");
    assertThat(firstColumn(view("dataset: editor-names"))).containsExactly("bob");

    server.add("editor-names", "name\ncy\n");

    assertThat(firstColumn(view)).containsExactly("bob", "cy");
    assertThat(firstColumn(view("dataset: editor-names"))).containsExactly("bob", "cy");
  }

  @Test
  void agreesWithAWholeRunForStepsInAnyOrder() throws IOException {
    List<String> steps =
        new ArrayList<>(
            List.of(
                "{op: trim, column: name}",
                "{op: deduplicate, column: name}",
                "{op: sort, by: -price}",
                "{op: convert, column: qty, to: integer}",
                "{op: fill_missing, column: price, value: 9}",
                "{op: filter, drop: price == 2}"));
    Random random = new Random(7);
    for (int round = 0; round < 20; round++) {
      Collections.shuffle(steps, random);
      View view = view(orders, steps.subList(0, 4).toArray(String[]::new));

      assertThat(preview(view, Showing.KEPT).grid().window())
          .map(
              row ->
                  row.cells().stream()
                      .map(cell -> cell == null ? "" : cell)
                      .collect(Collectors.joining(",")))
          .as(view.flow())
          .isEqualTo(downloaded(view).replace("\"", "").lines().skip(1).toList());
    }
  }

  @Test
  void keepsUploadsApartAndInsideTheWorkspace() throws IOException {
    assertThat(upload("orders.csv", "a\n")).isEqualTo("file: uploads/orders-2.csv");
    assertThat(upload("../up.csv", "a\n")).isEqualTo("file: uploads/_up.csv");
    assertThatThrownBy(() -> server.control.files("default").read("../instance-id"))
        .isInstanceOf(DeclinedException.class);
  }

  @Test
  void refusesToSaveADraftOverAnotherPersonsEdit() {
    DraftLibrary drafts = new DraftLibrary(server.control.definitions());
    drafts.save(PROJECT, "shared", new DraftLibrary.Edit(0, "first", Map.of()));
    drafts.save(
        PROJECT, "shared", new DraftLibrary.Edit(1, "theirs", Map.of("charts", List.of(1))));

    for (int stale : new int[] {0, 1}) {
      assertThatThrownBy(
              () -> drafts.save(PROJECT, "shared", new DraftLibrary.Edit(stale, "mine", Map.of())))
          .isInstanceOf(DeclinedException.class);
    }

    assertThat(drafts.show(PROJECT, "shared"))
        .extracting("revision", "flow", "extras")
        .containsExactly(2, "theirs", Map.of("charts", List.of(1)));
  }
}
