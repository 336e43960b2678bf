package io.refinery.service.job;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.job.JobRuntime;
import io.refinery.contracts.job.Memory;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.RunProgress;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.CommitRun;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.DatasetResult;
import io.refinery.contracts.stored.EndRun;
import io.refinery.contracts.stored.ReportRun;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.contracts.stored.StoredRunProgress;
import io.refinery.contracts.stored.StoredRunSource;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.DatasetCopy;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One run that this instance has claimed, from the start of its process to how it ended. */
final class RunExecution {
  private static final Logger LOG = Logger.getLogger(RunExecution.class);

  private final StoredRun run;
  private final JobContext context;
  private final RunLog log;
  private final EndRun.Builder end;
  private boolean committing;
  private volatile @Nullable RunProgress progress;
  private volatile @Nullable RunState stoppedAs;
  private volatile @Nullable RunProcess process;

  RunExecution(StoredRun run, JobContext context) {
    this.run = run;
    this.context = context;
    log = new RunLog(context.clock());
    end = EndRun.newBuilder().setId(run.getId()).setDatasets(new ArrayList<>());
  }

  /** Runs the job as it stands in this catalog. */
  EndRun carryOut(Catalog catalog) {
    StoredDefinition definition = Jobs.definition(catalog, run.getProject(), run.getJob());
    String error;
    try (RunFolder folder = new RunFolder(context.folder().toAbsolutePath().resolve(run.getId()))) {
      error = attempt(definition, catalog, folder.path());
    } catch (Refusal refusal) {
      error = refusal.render(run.getJob() + ".yaml", definition.getText());
    } catch (DeclinedException | DataRefusal | UnavailableException | KafkaException failure) {
      error = String.valueOf(failure.getMessage());
    } catch (IOException e) {
      error = "the server could not run it: " + DataFailure.explain(e);
    } catch (RuntimeException defect) {
      LOG.error("A run broke", defect);
      error = "Refinery broke on this run; the server's log has the details";
    }
    end.setLog(log.lines());
    if (error == null) {
      return end.setState(RunState.SUCCEEDED.name()).build();
    }
    error = RunLog.shortened(error);
    if (committing) {
      error +=
          "\nthis came while its targets were being committed, so look at them before you run it again";
    }
    RunState state = stoppedAs;
    return end.setState((state == null ? RunState.FAILED : state).name())
        .setError(state == null ? error : null)
        .setCounts(null)
        .setTargets(List.of())
        .setSources(List.of())
        .setRejects(null)
        .setProfile(null)
        .setDatasets(List.of())
        .build();
  }

  /** Gives why the run failed, if it did. */
  private @Nullable String attempt(StoredDefinition definition, Catalog catalog, Path folder)
      throws IOException {
    Job job = Job.parse(definition.getText());
    context.settings().requireRoomFor(job);
    JobRuntime runtime = job.runtime();
    log.add(
        "started version %d (memory: %s, threads: %d)"
            .formatted(definition.getVersion(), runtime.memory(), runtime.threads()));
    RunResources provisions =
        RunResources.gather(job, definition, catalog, context, folder, () -> stoppedAs != null);
    try (RunProcess started = new RunProcess(provisions.order(), runtime, provisions.secrets())) {
      process = started;
      if (stoppedAs != null) {
        started.stop();
      }
      return follow(started, job, provisions.order(), catalog);
    }
  }

  private @Nullable String follow(RunProcess started, Job job, RunSpec order, Catalog catalog)
      throws IOException {
    for (RunEvent event = started.next(); event != null; event = started.next()) {
      if (event instanceof RunEvent.Noted noted) {
        log.add(noted.text());
      } else if (event instanceof RunEvent.Advanced advanced) {
        progress = advanced.progress();
      } else if (event instanceof RunEvent.Prepared prepared) {
        keepSources(prepared.sources());
        keepRejects(order.rejects(), prepared.counts());
        end.setTargets(Runs.written(job.flow().targets(), prepared.written()));
        keepDatasets(prepared.datasets(), job, catalog);
        keepProfile(order.profile(), prepared.profiledRows(), job);
        context.ask(run, new CommitRun(run.getId(), end.getDatasets()));
        committing = true;
        started.commit();
      } else if (event instanceof RunEvent.Committed committed) {
        committed.outputs().forEach(output -> log.add("wrote " + output));
        return null;
      } else if (event instanceof RunEvent.Failed failed) {
        return failed.message();
      }
    }
    int status = started.awaitStatus();
    if (status == RunMain.OUT_OF_MEMORY) {
      return "it ran out of its "
          + job.runtime().memory()
          + " of memory; give the job more, such as runtime: {memory: "
          + new Memory(2 * job.runtime().memory().megabytes())
          + "}";
    }
    String errors = started.errors();
    if (!errors.isEmpty()) {
      log.add(errors);
    }
    return "its process ended with status "
        + status
        + (errors.isEmpty() ? "" : "; its log has the details");
  }

  private void keepSources(Map<String, Counts> sources) {
    sources.forEach((name, counts) -> log.add(name + ": " + counts.summary()));
    end.setSources(
        sources.entrySet().stream()
            .map(source -> new StoredRunSource(source.getKey(), Runs.stored(source.getValue())))
            .toList());
  }

  /** Rejects are in Kafka before any target is visible, so that no record is lost. */
  private void keepRejects(Path rejects, Counts counts) throws IOException {
    log.add(counts.summary());
    end.setCounts(Runs.stored(counts));
    if (Files.size(rejects) > 0) {
      Path packed = rejects.resolveSibling("rejects.gz");
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed), 1 << 16)) {
        Files.copy(rejects, out);
      }
      end.setRejects(upload(packed, counts.rejected(), "its rejects"));
    }
  }

  private void keepDatasets(Map<String, DatasetCopy> written, Job job, Catalog catalog)
      throws IOException {
    for (Target target : job.flow().targets()) {
      DatasetCopy rows = target.dataset() == null ? null : written.get(target.dataset());
      if (rows != null) {
        boolean adds = target.mode() == Target.Mode.INSERT;
        StoredDataset base = adds ? catalog.find(EntryKind.DATASET, target.name()) : null;
        CommitPart commit =
            new CommitPart(
                upload(Path.of(rows.files().get(0)), rows.rows(), "its rows for " + target.name()),
                rows.storedColumns(),
                base == null ? null : base.getParts().get(0).getId(),
                run.getProject(),
                null,
                job.allowEmpty(),
                true);
        end.getDatasets().add(new DatasetResult(target.name(), commit, adds && base == null));
      }
    }
  }

  private void keepProfile(Path result, long rows, Job job) throws IOException {
    if (job.profile() != null) {
      end.setProfile(
          KeptProfiles.describe(
              upload(result, rows, "its figures"), job.flow(), job.profile().level()));
    }
  }

  private DatasetPart upload(Path file, long rows, String what) throws IOException {
    if (Files.size(file) > Limits.RUN_RESULT_BYTES) {
      throw new DataRefusal(what + " take more than the limit of 1 GiB, so nothing was written");
    }
    return context.parts().put(run.getJob(), file, rows);
  }

  /** What the controller should hear of it now. */
  ReportRun report() {
    RunProgress now = progress;
    return new ReportRun(
        run.getId(),
        now == null ? null : new StoredRunProgress(now.stage(), now.rows(), now.fraction()),
        log.lines());
  }

  /** Ends the run early, with nothing written. It does not wait. */
  void stop(RunState reason) {
    if (stoppedAs == null) {
      stoppedAs = reason;
      RunProcess started = process;
      if (started != null) {
        started.stop();
      }
    }
  }
}
