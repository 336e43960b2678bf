package io.refinery.service.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.job.ProfileOptions;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.engine.block.Blocks;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.RowSchema;
import io.refinery.runner.FileRun;
import io.refinery.runner.InputFiles;
import io.refinery.runner.Plugins;
import io.refinery.runner.ProfileRun;
import io.refinery.runner.RunMeter;
import io.refinery.runner.RunServer;
import io.refinery.service.dataset.DatasetCopies;
import io.refinery.service.dataset.TopicCopy;
import io.refinery.service.usage.FlowOutline;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The process of one run. When its standard input ends, because the run is cancelled or the server
 * is gone, it undoes what it has written and exits, unless it has been told to commit.
 */
public final class RunMain {
  /** The status with which it exits when the heap is too small. */
  static final int OUT_OF_MEMORY = 3;

  private final PrintStream events =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final CompletableFuture<Boolean> leave = new CompletableFuture<>();
  private final RunMeter meter = new RunMeter();

  private boolean hides;

  private RunMain() {}

  public static void main(String[] arguments) throws IOException {
    System.setOut(System.err);
    BufferedReader server = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String order = server.readLine();
    int status = 1;
    try {
      status =
          order == null
              ? 1
              : new RunMain().run(RunSpec.JSON.readValue(order, RunSpec.class), server);
    } catch (OutOfMemoryError e) {
      status = OUT_OF_MEMORY;
    } catch (RuntimeException | Error defect) {
      defect.printStackTrace(System.err);
    }
    System.exit(status);
  }

  private int run(RunSpec order, BufferedReader server) {
    var beside = Executors.newScheduledThreadPool(2);
    beside.execute(() -> obey(server));
    var unused =
        beside.scheduleWithFixedDelay(
            () -> tell(new RunEvent.Advanced(meter.progress())), 0, 500, TimeUnit.MILLISECONDS);
    String file = order.name() + ".yaml";
    try {
      tell(new RunEvent.Committed(refine(order, file)));
      return 0;
    } catch (Refusal refusal) {
      fail(refusal.render(file, order.text()));
    } catch (DataRefusal | DataFailure failure) {
      fail(String.valueOf(failure.getMessage()));
    }
    return 1;
  }

  /** Viewers read why a run failed, but not the log of a job that hides a column. */
  private void fail(String reason) {
    if (hides) {
      tell(new RunEvent.Noted(reason));
    }
    tell(
        new RunEvent.Failed(
            hides ? HiddenColumns.WITHHELD + "; an editor finds it in the run's log" : reason));
  }

  private List<String> refine(RunSpec order, String file) {
    Plugins.load();
    DatasetCopies datasets = new DatasetCopies(order.datasets(), Path.of(order.folder()));
    Job job = Job.parse(order.text());
    Flow flow = Blocks.add(job.flow(), order.blocks());
    hides = FlowOutline.of(flow).hides();
    ProfileOptions profile = job.profile();
    Consumer<String> notes = note -> tell(new RunEvent.Noted("note: " + note));
    Consumer<Problem> flowNotes = note -> notes.accept(note.render(file, order.text()));
    Server server = new Server(datasets, order.topic(), flow.targets().size());
    if (profile != null) {
      if (order.topic() != null && order.topic().tombstones() > 0) {
        notes.accept("tombstones and deletions are in no figure: " + order.topic().tombstones());
      }
      ProfileRun run =
          new ProfileRun(
              flow,
              profile,
              Path.of(order.folder(), file),
              null,
              Map.of(),
              order.connect(System.getenv()));
      keep(run.execute(notes, flowNotes, meter, server, order.rejects()).result(), order.profile());
      return List.of();
    }
    new FileRun(
            flow,
            Path.of(order.folder(), file),
            InputFiles.NONE,
            null,
            List.of(),
            order.rejects(),
            Map.of(),
            order.connect(System.getenv()),
            job.rejectLimit())
        .execute(notes, flowNotes, meter, server);
    return flow.targets().stream()
        .filter(target -> target.dataset() == null)
        .map(
            target ->
                target.name() + (target.connection() == null ? "" : " on " + target.connection()))
        .toList();
  }

  private void keep(ProfileResult result, Path file) {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      RunSpec.JSON.writeValue(out, result);
    } catch (IOException e) {
      throw new DataFailure("the profile could not be kept", e);
    }
    tell(
        new RunEvent.Prepared(
            result.counts(), Map.of(), List.of(), Map.of(), result.profile().rows()));
    leave.join();
  }

  private final class Server implements RunServer {
    private final DatasetCopies datasets;
    private final @Nullable TopicCopy topic;
    private final int targets;

    Server(DatasetCopies datasets, @Nullable TopicCopy topic, int targets) {
      this.targets = targets;
      this.topic = topic;
      this.datasets = datasets;
    }

    @Override
    public @Nullable Dataset find(String name) {
      return datasets.find(name);
    }

    @Override
    public String fixForMissing(String name) {
      return DatasetCopies.fixForMissing(name);
    }

    @Override
    public RowSource read(Source source) {
      return topic == null ? datasets.read(source) : topic.open();
    }

    @Override
    public RowSink write(Target dataset, RowSchema rowSchema) {
      return datasets.write(dataset, rowSchema);
    }

    @Override
    public void awaitLeave(Counts counts, Map<String, Counts> bySource) {
      List<Long> written = IntStream.range(0, targets).mapToObj(meter::written).toList();
      tell(
          new RunEvent.Prepared(
              counts, bySource.size() > 1 ? bySource : Map.of(), written, datasets.written(), 0));
      leave.join();
    }
  }

  private void obey(BufferedReader server) {
    try {
      if (RunSpec.COMMIT.equals(server.readLine())) {
        leave.complete(true);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!leave.isDone()) {
        System.exit(1);
      }
    }
  }

  private void tell(RunEvent event) {
    events.println(RunSpec.JSON.<JsonNode>valueToTree(event));
  }
}
