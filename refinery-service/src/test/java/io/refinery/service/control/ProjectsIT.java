package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.ImportPlan;
import io.refinery.contracts.report.ProjectReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.local.broker.LocalBroker;
import io.refinery.service.dataset.Upload;
import io.refinery.service.editor.WorkspaceFiles;
import io.refinery.service.project.DraftLibrary;
import io.refinery.service.project.Projects;
import io.refinery.testing.Fixtures;
import io.refinery.testing.SharedBroker;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectsIT {
  private static Instance server;
  private static Projects projects;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = new Instance(SharedBroker.bootstrap(), data);
    projects = server.control.projects();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void load(
      String project, String name, String file, String options, String content) {
    server
        .control
        .datasets()
        .load(
            name,
            project,
            new Upload(file, options, new ByteArrayInputStream(content.getBytes(UTF_8))));
  }

  private static Map<String, String> export(Instance from, String project) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    from.control.projects().export(project).writeTo(bytes);
    Map<String, String> files = new TreeMap<>();
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        files.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
      }
    }
    return files;
  }

  private static Verdict importInto(Instance into, Map<String, String> files) throws IOException {
    return into.control.projects().importFrom(zipOf(files));
  }

  private static InputStream zipOf(Map<String, String> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }

  @Test
  void anExportGivesTheSameProjectOnAnEmptyServer(@TempDir Path other) throws Exception {
    projects.save("shop", "Orders: \"all\" of them\nand more", false);
    load(
        "shop",
        "shop.prices",
        "p.csv",
        "{nulls: ['-'], columns: {code: {meaning: email, description: 'a: b'}}}",
        "code,price,NO\n007,1.50,TRUE\n\"\",1e3,-\n");
    server
        .control
        .datasets()
        .add(
            "shop.prices",
            new Upload("m.jsonl", "{}", new ByteArrayInputStream("{\"price\":2}".getBytes(UTF_8))));
    server.control.connections().save("shop", "inbox", "url: file:in # a comment", false);
    String first =
        Instance.plain("shop.z", "{op: validate, column: code, dataset: shop.prices}")
            + "project: shop # kept\n";
    server.publish(first);
    server.publish(Instance.flow("shop.a", "flow: shop.z", "shop.a.out") + "project: shop\n");

    Map<String, String> files = export(server, "shop");

    assertThat(files)
        .containsEntry("flows/shop.z.yaml", first)
        .containsEntry("connections/inbox.yaml", "url: \"file:in\"\naccess: read\n");
    assertThat(files.get("datasets/shop.prices.jsonl"))
        .contains("\"007\"", "1.50", "\"1e3\"", "\"TRUE\"", "\"-\"");
    assertThat(importInto(server, files).outcome()).isEqualTo(Outcome.UNCHANGED);
    try (LocalBroker broker = LocalBroker.start(other.resolve("broker"), 0);
        Instance empty = new Instance(broker.bootstrap(), other)) {
      assertThat(importInto(empty, files).outcome()).isEqualTo(Outcome.ACCEPTED);
      assertThat(export(empty, "shop")).isEqualTo(files);
      assertThat(empty.control.projects().show("shop")).isEqualTo(projects.show("shop"));
      assertThat(empty.dataset("shop.prices").rowSchema().columns())
          .isEqualTo(server.dataset("shop.prices").rowSchema().columns());
      assertThat(importInto(empty, files).outcome()).isEqualTo(Outcome.UNCHANGED);
      assertThat(empty.control.datasets().show("shop.prices").version()).isEqualTo(1);
    }
  }

  @Test
  void importsWhatAnyReleaseHasExported() throws Exception {
    for (Map<String, byte[]> fixture :
        Fixtures.of("project-export", ProjectsIT::exportOfAllKinds)) {
      Map<String, String> files = new TreeMap<>();
      fixture.forEach((name, bytes) -> files.put(name, new String(bytes, UTF_8)));

      assertThat(importInto(server, files).outcome()).isEqualTo(Outcome.ACCEPTED);
      assertThat(export(server, "kept")).isEqualTo(files);
      projects.delete("kept", true);
    }
  }

  private static Map<String, byte[]> exportOfAllKinds() throws IOException {
    projects.save("kept", "One of everything.", false);
    load(
        "kept",
        "kept.prices",
        "p.csv",
        "{nulls: ['-']}",
        "code,price,day\n007,1.50,2026-01-31\n008,-,-\n");
    server.control.connections().save("kept", "inbox", "url: file:in", false);
    String block =
        "{name: doubled, description: Doubles., technology: expression, inputs: {of: {type: column}}, outputs: {twice: decimal}, code: $of * 2}";
    server.control.blocks().save("kept", "doubled", block.getBytes(UTF_8), false);
    server.publish(
        Instance.plain(
                "kept.f",
                "{op: validate, column: code, dataset: kept.prices}",
                "{op: doubled, of: n}")
            + "project: kept\n");
    String job =
        "{name: nightly, project: kept, schedule: '30 2 1 1 *', flow: {name: copy, source: {connection: inbox, file: a.csv}, targets: [{file: b.csv}]}}";
    server.control.jobs().save("kept", "nightly", job.getBytes(UTF_8));
    Map<String, byte[]> files = new TreeMap<>();
    export(server, "kept").forEach((name, text) -> files.put(name, text.getBytes(UTF_8)));
    projects.delete("kept", true);
    return files;
  }

  @Test
  void anImportIsHeldToItsPlanAndLosesNoChartUnlessForced() throws IOException {
    projects.save("plans", null, false);
    DraftLibrary drafts = new DraftLibrary(server.control.definitions());
    drafts.save("plans", "look", new DraftLibrary.Edit(0, "name: look", null));
    Map<String, String> files = export(server, "plans");
    files.put("flows/look.test.yaml", "tests: [{name: any, input: [], output: []}]");
    drafts.save("plans", "look", new DraftLibrary.Edit(1, "name: look", Map.of("chart:1", "bars")));

    ImportPlan plan = projects.planImport(zipOf(files), null, false);

    assertThat(plan.items())
        .singleElement()
        .satisfies(
            item -> {
              assertThat(item.action()).isEqualTo(ImportPlan.Action.REPLACE);
              assertThat(item.loss()).contains("loses a chart");
            });
    assertThatThrownBy(() -> importInto(server, files))
        .hasMessageContainingAll("loses a chart", "--force");
    drafts.save("plans", "look", new DraftLibrary.Edit(2, "name: look", Map.of("chart:2", "pie")));
    assertThatThrownBy(() -> projects.importFrom(zipOf(files), null, plan.id(), true, false))
        .hasMessageContaining("has changed since");
    assertThat(drafts.show("plans", "look").extras()).containsKey("chart:2");
    projects.importFrom(
        zipOf(files), null, projects.planImport(zipOf(files), null, false).id(), true, false);
    assertThat(drafts.show("plans", "look").extras()).isEmpty();
  }

  @Test
  void aCopyBesideItsOriginalHasItsOwnFlowsDatasetsTargetsAndUploads() throws Exception {
    projects.save("east", null, false);
    load("east", "east.codes", "c.csv", "{}", "a\n1\n");
    server.publish(
        Instance.plain("first", "{op: validate, column: a, dataset: east.codes}")
            + "project: east\n");
    server.publish(Instance.flow("second", "flow: first", "second.out") + "project: east\n");
    new Wire(SharedBroker.bootstrap()).send("first.out", "k", "{\"a\": 1}");
    server.control.feeds().load("firsts", "east", "{flow: first}", true);
    WorkspaceFiles workspace = server.control.files("east");
    String upload = workspace.add("east.csv", new ByteArrayInputStream("a\n1\n".getBytes(UTF_8)));
    String flow = "name: look\nsource: {file: " + upload + "}\ntargets: [{file: look.csv}]\n";
    DraftLibrary drafts = new DraftLibrary(server.control.definitions());
    drafts.save("east", "look", new DraftLibrary.Edit(0, flow, null));
    Map<String, String> files = export(server, "east");
    assertThat(files).containsEntry("files/uploads/east.csv", "a\n1\n");
    files.put("files/uploads/east.csv", "a\n2\n");

    projects.importFrom(zipOf(files), "west", null, false, false);

    Map<String, String> copy = export(server, "west");
    assertThat(copy.get("flows/west-first.yaml"))
        .contains("dataset: west.codes", "{topic: first.in}", "{topic: west-first.out}");
    assertThat(
            server
                .deployed
                .get("west-second")
                .versions()
                .get(0)
                .sources()
                .get(0)
                .subscription()
                .describe())
        .isEqualTo("west-first.out");
    assertThat(server.control.datasets().show("west-firsts").feed().topic())
        .isEqualTo("west-first.out");
    assertThat(server.control.datasets().show("west-firsts").rows()).isEqualTo(1);
    assertThat(drafts.show("west", "look").flow())
        .contains("project: west", "uploads/east-2.csv", "west/look.csv");
    assertThat(copy).containsEntry("files/uploads/east-2.csv", "a\n2\n");
    assertThat(export(server, "east")).containsEntry("files/uploads/east.csv", "a\n1\n");
    assertThat(projects.importFrom(zipOf(files), "west", null, false, false).outcome())
        .isEqualTo(Outcome.UNCHANGED);
  }

  @Test
  void anImportWithOneFaultChangesNothing() {
    Map<String, String> files =
        Map.of(
            "project.yaml", "name: faulty",
            "connections/fine.yaml", "url: file:x",
            "datasets/faulty.d.yaml", "format: 1\ncolumns: [{name: id, type: integer}]",
            "datasets/faulty.d.jsonl", "{\"id\":1}\r\n",
            "flows/faulty.f.yaml",
                Instance.plain("faulty.f", "{op: validate, column: x, key: ids, dataset: faulty.d}")
                    + "project: faulty\n");

    assertThatThrownBy(() -> importInto(server, files))
        .hasMessageContaining("flows/faulty.f.yaml:3:")
        .hasMessageEndingWith("nothing was changed");
    Map<String, String> badRow = new HashMap<>(files);
    badRow.put("datasets/faulty.d.jsonl", "{\"id\":1}\n{\"id\":\"x\"}\n");
    assertThatThrownBy(() -> importInto(server, badRow))
        .hasMessageContaining("datasets/faulty.d.jsonl:2: column \"id\"");
    assertThatThrownBy(() -> projects.importFrom(new ByteArrayInputStream(new byte[50])))
        .hasMessageContaining("zip file");
    assertThat(projects.list())
        .extracting(ProjectReport::name)
        .contains("default")
        .doesNotContain("faulty");
    assertThat(server.dataset("faulty.d")).isNull();
  }

  @Test
  void oneProjectCannotTakeAnothersNamesUnseen() {
    assertThat(server.publish(Instance.plain("mine.f") + "project: mine\n").notes())
        .extracting(Finding::message)
        .contains("the project mine is created");
    load("mine", "mine.d", "d.csv", "{}", "a\n1\n");
    projects.save("yours", null, false);

    assertThatThrownBy(() -> load("yours", "mine.d", "d.csv", "{}", "a\n2\n"))
        .hasMessageContaining("the project mine has a dataset");
    String taken = Instance.plain("mine.f") + "project: yours\n";
    assertThatThrownBy(
            () ->
                importInto(
                    server, Map.of("project.yaml", "name: yours", "flows/mine.f.yaml", taken)))
        .hasMessageContaining("the project mine has a flow of this name");
    assertThatThrownBy(() -> server.publish(taken.replace("mine.f.out", "yours.out")))
        .hasMessageContainingAll("the project mine has a flow", "--force");
    assertThat(server.publish(taken).notes())
        .anyMatch(note -> note.message().contains("in the project mine"));
    server.load("mine.d", "a\n3\n");
    assertThat(projects.show("mine").holds()).containsEntry("datasets", List.of("mine.d"));
    assertThatThrownBy(() -> load("mien", "new.d", "d.csv", "{}", "a\n2\n"))
        .hasMessageContaining("did you mean \"mine\"");
    assertThatThrownBy(() -> projects.save("mine", null, false))
        .hasMessageContaining("exists already");
  }

  @Test
  void deletesWhatItHoldsOnlyWhenForcedAndNothingElseNeedsIt() {
    projects.save("old", null, false);
    load("old", "old.d", "d.csv", "{}", "a\n1\n");
    String lookUp = "{op: validate, column: a, dataset: old.d}";
    server.publish(Instance.plain("old.f", lookUp) + "project: old\n");
    server.publish(Instance.plain("outsider", lookUp));

    assertThatThrownBy(() -> projects.delete("old", false))
        .hasMessageContaining("the dataset old.d, the flow old.f");
    assertThatThrownBy(() -> projects.delete("old", true))
        .hasMessageContaining("in use by outsider");
    assertThat(projects.show("old").holds()).containsEntry("flows", List.of("old.f"));
    server.flows().delete("outsider");
    projects.delete("old", true);

    assertThatThrownBy(() -> projects.show("old")).hasMessageContaining("there is no project");
    assertThat(server.deployed).doesNotContainKey("old.f");
    assertThat(server.dataset("old.d")).isNull();
    assertThatThrownBy(() -> projects.delete("default", true))
        .hasMessageContaining("always exists");
  }
}
