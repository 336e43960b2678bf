package io.refinery.service.job;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.value.Values;
import io.refinery.runner.DatasetTargets;
import io.refinery.runner.FlowOutput;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.DatasetDecisions;
import io.refinery.service.dataset.DatasetMetadata;
import io.refinery.service.project.DefinitionRules;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SavedFlow;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job may say. Its input is not looked at, since it need not be there until a run. */
public record JobRules(ServerConnections server, JobSettings settings) implements DefinitionRules {
  static final String KIND = "job";

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public void check(StoredDefinition definition, Catalog catalog) {
    Job job = Job.parse(definition.getText());
    Flow flow = job.flow();
    String project = definition.getProject();
    requireAgreement(job.node(), "name", definition.getName());
    requireAgreement(job.node(), "project", project);
    requireAgreement(flow.node(), "project", project);
    var unused = Schedule.of(job);
    settings.requireRoomFor(job);
    if (flow.targets().isEmpty() && job.profile() == null) {
      throw new Refusal(
          flow.node().nearest("name").span(),
          "a job's flow needs a target",
          "add one, such as targets: [{file: " + flow.name() + ".csv}]");
    }
    Connections connections = server.of(catalog, project);
    boolean profilesTopic =
        job.profile() != null
            && flow.sources().size() == 1
            && (flow.source(0).topic() != null || flow.source(0).flow() != null);
    List<StoredFile> input =
        profilesTopic
            ? List.of()
            : flow.sources().values().stream()
                .flatMap(source -> Stream.ofNullable(check(source, connections)))
                .toList();
    DatasetTargets.requireDistinct(flow);
    for (Target target : flow.targets()) {
      check(target, input, connections);
      if (target.dataset() != null) {
        DatasetDecisions.projectOf(
            target.name(), catalog.find(EntryKind.DATASET, target.name()), project, catalog);
      }
    }
    Datasets datasets = DatasetMetadata.forChecking(catalog);
    Flow whole = ProjectBlocks.current(flow, project, catalog);
    Plan.compile(
        whole,
        JobRequirements.graphOf(whole),
        SavedFlow.sourceSchemas(flow, datasets),
        new Environment(
            Environment.Mode.BOUNDED, datasets, Clock.systemUTC(), Secrets.in(server.variables())));
  }

  private static void requireAgreement(Node.Mapping node, String key, String wanted) {
    if (node.get(key) instanceof Node.Scalar given
        && given.value() != null
        && !given.text().equals(wanted)) {
      throw new Refusal(
          given.span(),
          "the job is being saved with the " + key + " " + Values.quote(wanted),
          "make the two agree");
    }
  }

  /** Gives the source's file, if it is one. */
  private static @Nullable StoredFile check(Source source, Connections connections) {
    Node.Mapping node = source.node();
    if (source.isStream()) {
      throw new Refusal(
          node.span(),
          "a job reads an input that has an end",
          "name a file, table, query or dataset, or run the flow with: refinery publish");
    } else if (source.isDatabase()) {
      connections.require(node, TableConnection.class, Access.READ);
    } else if (source.dataset() != null) {
      for (Node.Mapping.Entry entry : node.entries()) {
        if (!List.of("dataset", "columns").contains(entry.key().text())) {
          throw new Refusal(
              entry.key().span(), "a server's dataset has been read already", "remove this option");
        }
      }
    }
    return source.file() == null ? null : connections.file(node, source.file(), Access.READ);
  }

  private static void check(Target target, List<StoredFile> inputs, Connections connections) {
    Node.Mapping node = target.node();
    if (target.table() != null) {
      connections.require(node, TableConnection.class, Access.WRITE);
    } else if (target.file() != null) {
      StoredFile output = connections.file(node, target.file(), Access.WRITE);
      if (output != null && inputs.stream().anyMatch(output::isSameAs)) {
        throw new Refusal(
            node.nearest("file").span(), "this file is also the source", "write to another");
      }
      FlowOutput.of(target, Path.of(""), connections);
    } else if (target.dataset() == null) {
      throw new Refusal(
          node.span(), "a job writes files, tables and datasets", "name one of those");
    }
  }

  @Override
  public List<String> usersOf(StoredDefinition definition, Catalog catalog) {
    return Runs.in(
            RunState.RUNNING, Runs.of(catalog, definition.getProject(), definition.getName()))
        .map(
            run ->
                "its run "
                    + run.getNumber()
                    + "; wait for it, or end it with: refinery job cancel "
                    + run.getJob())
        .stream()
        .toList();
  }

  @Override
  public Set<String> connectionsOf(StoredDefinition definition, Catalog catalog) {
    return JobRequirements.connectionsOf(Job.parse(definition.getText()).flow());
  }
}
