package io.refinery.cli.demo;

import io.refinery.cli.server.ServerClient;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.up.Home;
import io.refinery.cli.up.Servers;
import io.refinery.cli.up.UpOptions;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.FlowStatus;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Does what up does, and cleans a generated stream of orders.")
public final class DemoCommand implements Runnable {
  // Every name starts with "demo", so that nothing of the user's own is touched.
  private static final String TOPIC = "demo.orders";
  private static final String DATASET = "demo-products";
  private static final List<String> FLOWS = List.of("demo-orders", "demo-sales");

  @Mixin private final UpOptions options = new UpOptions();
  @Spec private @Nullable CommandSpec spec;

  @Override
  public void run() {
    CommandLine console = Objects.requireNonNull(spec).commandLine();
    Path products = Home.file("examples/products.csv");
    try (Servers servers = Servers.start(options, console)) {
      ServerClient server = new ServerClient(URI.create(options.serviceUrl()));
      servers.add(
          "feed", "orders.OrderFeed", List.of(options.brokers(), TOPIC, products.toString()));
      addWhatIsMissing(server, products);
      console.getErr().println(introduction());
      servers.watch(Duration.ofSeconds(3), () -> console.getOut().println(progress(server)));
    }
  }

  /** What an earlier demo left is kept, with whatever the user has made of it since. */
  private static void addWhatIsMissing(ServerClient server, Path products) {
    if (server.datasets().stream().noneMatch(dataset -> dataset.name().equals(DATASET))) {
      server.loadDataset(DATASET, products, "{}");
    }
    List<String> published =
        server.statuses().stream().filter(f -> f.version() != null).map(FlowStatus::name).toList();
    for (String flow : FLOWS) {
      if (!published.contains(flow)) {
        Path file = example(flow);
        try {
          server.publish(flow, Files.readString(file), file.toString());
        } catch (IOException e) {
          throw CommandFailure.failed(file + " cannot be read");
        }
      }
    }
  }

  private static Path example(String flow) {
    return Home.file("examples/" + flow + ".yaml");
  }

  private String introduction() {
    Path here = Path.of("").toAbsolutePath();
    Path flow = example(FLOWS.get(0));
    return """

        Untidy orders are arriving on the topic demo.orders. The flow demo-orders cleans them,
        checks them against the dataset demo-products, drops repeats, and writes demo.orders.clean.
        The flow demo-sales reads that, and picks orders for demo.large and demo.callbacks.

        Try these in another terminal:

          export REFINERY_SERVER=%s
          ./refinery status
          ./refinery rejects demo-orders
          ./refinery publish %s   # edit it first; the stream does not stop
          ./refinery history demo-orders
          kcat -C -b %s -t demo.orders.clean
        """
        .formatted(
            options.serviceUrl(),
            flow.startsWith(here) ? here.relativize(flow) : flow,
            options.brokers());
  }

  private static String progress(ServerClient server) {
    try {
      return FLOWS.stream()
          .map(flow -> describe(server.status(flow)))
          .collect(Collectors.joining("  |  "));
    } catch (CommandFailure e) {
      return "No counts just now: " + e.getMessage();
    }
  }

  private static String describe(FlowStatus flow) {
    Counts counts = flow.counts();
    String state = flow.state() == FlowState.RUNNING ? "" : " (" + flow.state() + ")";
    return "%s v%d%s: %d in, %d out, %d filtered, %d rejected%s"
        .formatted(
            flow.name(),
            flow.version(),
            state,
            counts.in(),
            counts.out(),
            counts.filtered(),
            counts.rejected(),
            counts.pending() == 0 ? "" : ", " + counts.pending() + " pending");
  }
}
