package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.MonitorStatus;
import io.refinery.contracts.report.SinkStatus;
import io.refinery.contracts.report.SourceStatus;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows what a flow is doing, or every flow.")
public final class StatusCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", arity = "0..1", description = "The flow.")
  private @Nullable String name;

  @Option(names = "--project", paramLabel = "NAME", description = "Only this project's flows.")
  private @Nullable String project;

  @Override
  public void run() {
    if (name != null && project != null) {
      throw CommandFailure.refused(
          "give a flow or --project: flows' names are shared by all projects");
    }
    List<FlowStatus> flows =
        name == null ? client().statuses(project) : List.of(client().status(name));
    print(name == null ? flows : flows.get(0), () -> tabulate(flows));
  }

  private void tabulate(List<FlowStatus> flows) {
    Table table =
        new Table(
            "FLOW",
            "STATE",
            "VERSION",
            "LAG",
            "IN",
            "OUT",
            "FILTERED",
            "REJECTED",
            "PENDING",
            "MISSED");
    for (FlowStatus flow : flows) {
      Counts counts = flow.counts();
      table.add(
          flow.name(),
          flow.state(),
          flow.version(),
          flow.lag(),
          counts.in(),
          counts.out(),
          counts.filtered(),
          counts.rejected() + flow.windows().rejected(),
          counts.pending(),
          counts.missed());
    }
    print(table, "There are no flows. Publish one with: refinery publish FLOW.yaml");
    if (name != null) {
      tabulateGraph(flows.get(0));
    }
    if (flows.stream().anyMatch(flow -> !flow.sinks().isEmpty())) {
      Table sinks = new Table("FLOW", "SINK", "STATE", "LAG");
      flows.forEach(
          flow ->
              flow.sinks()
                  .forEach(
                      sink -> sinks.add(flow.name(), sink.target(), sink.state(), sink.lag())));
      out().println();
      print(sinks, "");
    }
    for (FlowStatus flow : flows) {
      if (flow.error() != null) {
        out().print("\n" + flow.name() + ":\n" + Terminal.lines(flow.error()).indent(2));
      } else {
        flow.sinks().forEach(sink -> printFault(flow.name(), sink));
      }
      if (flow.counts().missed() > 0) {
        out()
            .printf(
                Locale.ROOT,
                "%n%s: up to %,d records left its source before it could read them%n",
                flow.name(),
                flow.counts().missed());
      }
      if (flow.windows().rejected() > 0) {
        out()
            .printf(
                Locale.ROOT,
                "%n%s: the rows of %,d of its %,d windows are among the rejected; see why with: refinery rejects %1$s --group%n",
                flow.name(),
                flow.windows().rejected(),
                flow.windows().closed());
      }
      flow.monitors().forEach(monitor -> printNews(flow.name(), monitor));
    }
  }

  /** For the sink of a removed target, whose state is not its flow's. */
  private void printFault(String flow, SinkStatus sink) {
    if (sink.error() != null) {
      String fault = sink.target() + ": " + sink.error();
      out().print("\n" + flow + ":\n" + Terminal.lines(fault).indent(2));
    }
  }

  private void tabulateGraph(FlowStatus flow) {
    if (flow.sources().size() > 1) {
      Table sources =
          new Table(
              "SOURCE", "TOPICS", "LAG", "IN", "OUT", "FILTERED", "REJECTED", "PENDING", "MISSED");
      for (SourceStatus source : flow.sources()) {
        Counts counts = source.counts();
        sources.add(
            source.name(),
            source.removed() ? "(removed)" : String.join(", ", source.topics()),
            source.lag(),
            counts.in(),
            counts.out(),
            counts.filtered(),
            counts.rejected(),
            counts.pending(),
            counts.missed());
      }
      out().println();
      print(sources, "");
    }
    if (!flow.edges().isEmpty()) {
      Table edges = new Table("FROM", "TO", "ROWS");
      flow.edges().forEach(edge -> edges.add(edge.from(), edge.to(), edge.rows()));
      out().println();
      print(edges, "");
    }
  }

  private void printNews(String flow, MonitorStatus monitor) {
    String called = flow + ": monitor " + monitor.id();
    if (monitor.since() != null) {
      out()
          .println(
              Terminal.line(
                  called + " is breached since " + monitor.since() + ": " + monitor.detail()));
    }
    if (monitor.state().equals(MonitorStatus.WAITING)) {
      out().println(Terminal.line(called + " has " + monitor.detail()));
    } else if (monitor.since() == null && !monitor.history().isEmpty()) {
      MonitorStatus.PastBreach last = monitor.history().get(0);
      out()
          .println(
              Terminal.line(
                  "%s was last breached from %s to %s: %s"
                      .formatted(called, last.since(), last.ended(), last.detail())));
    }
    if (monitor.undelivered() != null) {
      out().println(Terminal.line(called + " has a message waiting: " + monitor.undelivered()));
    }
  }
}
