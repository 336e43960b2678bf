package io.refinery.service.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.JobReport;
import io.refinery.contracts.report.RunReport;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.CancelRun;
import io.refinery.contracts.stored.QueueRun;
import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.PartStore;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.ProjectRules;
import jakarta.inject.Singleton;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.avro.specific.SpecificRecord;

/**
 * What users may ask about jobs, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class Jobs {
  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final Definitions definitions;
  private final PartStore parts;

  public Jobs(
      CatalogFollower follower,
      ControllerClient requests,
      Definitions definitions,
      PartStore parts) {
    this.follower = follower;
    this.requests = requests;
    this.definitions = definitions;
    this.parts = parts;
  }

  static StoredDefinition definition(Catalog catalog, String project, String name) {
    return Definitions.require(catalog, JobRules.KIND, project, name);
  }

  public Verdict save(String project, String name, byte[] content) {
    String text;
    try {
      text = Documents.decode(content);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, "", refusal);
    }
    refusePastTime(project, name, text);
    Verdict verdict = definitions.save(JobRules.KIND, project, name, text);
    JobReport job = show(project, name);
    if (job.schedule() == null) {
      return verdict;
    }
    return verdict
        .withNotes(unaskedAppends(text))
        .withNotes(
            List.of(
                Finding.of(
                    job.next() == null
                        ? "its time has passed, so it runs only when it is told to"
                        : "it is next due at " + job.next())));
  }

  /** What a schedule does to the tables and datasets that say nothing of their mode. */
  private static List<Finding> unaskedAppends(String text) {
    Job job = Job.parse(text);
    return job.flow().targets().stream()
        .filter(
            target ->
                job.profile() == null && target.file() == null && target.node().get("mode") == null)
        .map(
            target ->
                Finding.of(
                    "each run adds all its rows to "
                        + target.name()
                        + " again; to replace its rows, write mode: overwrite"))
        .toList();
  }

  /** A job whose one time has come may be saved again as it is, and may be imported. */
  private void refusePastTime(String project, String name, String text) {
    try {
      Job job = Job.parse(text);
      Node.Scalar schedule = job.schedule();
      StoredJob before = follower.fresh().find(EntryKind.JOB, Runs.idOf(project, name));
      if (schedule != null
          && Schedule.of(job).after(Instant.now()) == null
          && (before == null || !before.getSchedule().equals(JobScheduler.scheduleOf(job)))) {
        throw new Refusal(
            schedule.span(),
            "this time has passed in the zone " + job.zone() + ", so the job would never run",
            "choose a later one, or run the job now");
      }
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, text, refusal);
    }
  }

  public List<JobReport> list(String project) {
    Catalog catalog = follower.fresh();
    ProjectRules.require(catalog, project);
    return Definitions.all(catalog, JobRules.KIND, project).stream()
        .map(each -> report(each, catalog))
        .toList();
  }

  public JobReport show(String project, String name) {
    Catalog catalog = follower.fresh();
    return report(definition(catalog, project, name), catalog);
  }

  private static JobReport report(StoredDefinition definition, Catalog catalog) {
    String project = definition.getProject();
    Job job = Job.parse(definition.getText());
    StoredJob tracked = catalog.find(EntryKind.JOB, Runs.idOf(project, job.name()));
    Long dueAt = tracked == null ? null : tracked.getDueAt();
    List<StoredRun> runs = Runs.of(catalog, project, job.name());
    return new JobReport(
        project,
        job.name(),
        job.description(),
        definition.getVersion(),
        job.schedule() == null ? null : job.schedule().text(),
        job.zone().getId(),
        dueAt == null
            ? null
            : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                Instant.ofEpochMilli(dueAt).atZone(job.zone())),
        job.runtime().memory().toString(),
        job.runtime().threads(),
        runs.isEmpty() ? null : Runs.report(runs.get(runs.size() - 1)),
        definition.getText());
  }

  public KeptProfiles profiles() {
    return new KeptProfiles(follower, parts);
  }

  public Verdict delete(String project, String name) {
    return definitions.delete(JobRules.KIND, project, name);
  }

  public RunReport run(String project, String name) {
    return ask(project, name, new QueueRun());
  }

  public RunReport cancel(String project, String name, int number) {
    return ask(project, name, new CancelRun(number));
  }

  private RunReport ask(String project, String name, SpecificRecord action) {
    definition(follower.fresh(), project, name);
    Verdict verdict =
        DeclinedException.unlessMet(requests.command(name, new RunRequest(project, action)));
    return showRun(project, name, Objects.requireNonNull(verdict.version()));
  }

  public List<RunReport> runs(String project, String name) {
    return Runs.of(with(project, name), project, name).stream().map(Runs::report).toList();
  }

  public RunReport showRun(String project, String name, int number) {
    return Runs.report(find(project, name, number));
  }

  public List<String> log(String project, String name, int number) {
    return find(project, name, number).getLog();
  }

  /** The rejects as JSON Lines, for the caller to close. */
  public BufferedReader rejects(String project, String name, int number) {
    StoredRun run = find(project, name, number);
    if (Runs.stateOf(run) != RunState.SUCCEEDED) {
      throw DeclinedException.refused(
          name,
          Runs.title(run) + " is " + Runs.stateOf(run) + "; only a run that succeeded has rejects");
    }
    try {
      InputStream lines =
          run.getRejects() == null
              ? InputStream.nullInputStream()
              : new GZIPInputStream(parts.open(run.getRejects()));
      return new BufferedReader(new InputStreamReader(lines, UTF_8));
    } catch (IOException e) {
      throw new DataFailure("the rejects could not be fetched", e);
    }
  }

  private StoredRun find(String project, String name, int number) {
    return Runs.require(with(project, name), project, name, number);
  }

  /** The catalog, once it is known to have the job. */
  private Catalog with(String project, String name) {
    Catalog catalog = follower.fresh();
    definition(catalog, project, name);
    return catalog;
  }
}
