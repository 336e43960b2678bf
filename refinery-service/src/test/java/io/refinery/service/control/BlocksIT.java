package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.refinery.contracts.report.BlockReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.engine.block.Blocks;
import io.refinery.local.broker.LocalBroker;
import io.refinery.service.block.BlockLibrary;
import io.refinery.service.editor.View;
import io.refinery.service.project.DraftLibrary;
import io.refinery.service.project.Projects;
import io.refinery.stream.version.FlowVersion;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlocksIT {
  private static final String PROJECT = "shop";

  private static byte[] stamp(String code) {
    return ("name: stamp\ndescription: Marks rows.\ntechnology: expression\noutputs: {mark: integer}\ncode: "
            + code
            + "\nlimits: {rows: 1}")
        .getBytes(UTF_8);
  }

  private static Object running(Instance instance, int version) {
    List<FlowVersion> versions =
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .until(() -> instance.deployed.get("marked").versions(), all -> all.size() == version);
    return requireNonNull(Blocks.of(versions.get(version - 1).flow()).get("stamp")).code().value();
  }

  private static String previewed(Instance instance, String more) {
    String flow = "name: draft\nsource: {dataset: one}\nsteps: [{op: stamp}]\n" + more;
    View view = new View(flow, 1, View.Sampling.FIRST, 0);
    return instance.control.editor().sheet(PROJECT, view).rows().get(0).toString();
  }

  @Test
  void aFlowKeepsItsBlockUntilItIsPublishedAgain(@TempDir Path folder) throws IOException {
    try (LocalBroker broker = LocalBroker.start(folder.resolve("kafka"), 0);
        Instance instance = new Instance(broker.bootstrap(), folder.resolve("service"))) {
      BlockLibrary blocks = instance.control.blocks();
      Projects projects = instance.control.projects();
      String flow = Instance.plain("marked", "{op: stamp}") + "project: shop\n";
      projects.save(PROJECT, null, false);
      assertThatThrownBy(() -> blocks.save(PROJECT, "stamp", stamp("1 +"), true))
          .hasMessageContaining(":5:");
      assertThatThrownBy(() -> blocks.save(PROJECT, "other", stamp("1"), true))
          .hasMessageContaining("names agree");
      blocks.save(PROJECT, "stamp", stamp("1"), true);
      assertThatThrownBy(() -> instance.publish(Instance.plain("abroad", "{op: stamp}")))
          .hasMessageContaining("no step called \"stamp\"");
      instance.publish(flow);
      assertThat(instance.publish(flow).outcome()).isEqualTo(Outcome.UNCHANGED);

      Verdict edit = blocks.save(PROJECT, "stamp", stamp("2"), true);
      assertThat(edit.version()).isEqualTo(2);
      assertThat(edit.notes()).singleElement().asString().contains("marked keeps version 1");
      assertThat(blocks.show(PROJECT, "stamp").flows())
          .extracting(BlockReport.Use::flow, BlockReport.Use::version, BlockReport.Use::behind)
          .containsExactly(tuple("marked", 1, true));
      assertThat(running(instance, 1)).isEqualTo(1L);

      assertThat(instance.publish(flow).version()).isEqualTo(2);
      assertThat(running(instance, 2)).isEqualTo(2L);
      assertThat(blocks.list(PROJECT).get(0).flows())
          .extracting(BlockReport.Use::flow, BlockReport.Use::version, BlockReport.Use::behind)
          .containsExactly(tuple("marked", 2, false));

      instance.flows().rollBack("marked", null);
      assertThat(running(instance, 3)).isEqualTo(1L);
      assertThatThrownBy(() -> blocks.delete(PROJECT, "stamp"))
          .hasMessageContaining("in use by the flow marked");

      assertThat(blocks.forms(PROJECT)).containsExactly(BlockLibrary.check(stamp("3")));
      instance.load("one", "n\n1\n");
      assertThat(previewed(instance, "")).isEqualTo("{\"n\":1,\"mark\":2}");
      String unsaved = "blocks:\n  -\n" + new String(stamp("3"), UTF_8).indent(4);
      assertThat(previewed(instance, unsaved)).isEqualTo("{\"n\":1,\"mark\":3}");

      new DraftLibrary(instance.control.definitions())
          .save(
              PROJECT,
              "trying",
              new DraftLibrary.Edit(
                  0, "{name: trying, source: {dataset: one}, steps: [{op: stamp}]}", null));
      assertThatThrownBy(() -> blocks.delete(PROJECT, "stamp"))
          .hasMessageContaining("the draft trying");

      ByteArrayOutputStream zip = new ByteArrayOutputStream();
      projects.export(PROJECT).writeTo(zip);
      projects.delete(PROJECT, true);
      projects.importFrom(new ByteArrayInputStream(zip.toByteArray()));
      assertThat(blocks.show(PROJECT, "stamp").text().getBytes(UTF_8)).isEqualTo(stamp("2"));
      assertThat(blocks.show(PROJECT, "stamp").flows())
          .extracting(BlockReport.Use::flow, BlockReport.Use::version, BlockReport.Use::behind)
          .containsExactly(tuple("marked", 1, false));
    }
  }
}
