package io.refinery.service.access;

import static io.refinery.service.gate.Role.EDITOR;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.access.HiddenInputs.Input;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.gate.AccessDeniedException;
import io.refinery.service.gate.Caller;
import io.refinery.service.project.Definitions;
import io.refinery.service.usage.FlowOutline;
import io.refinery.service.usage.SourceUse;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Closes to viewers each call that could show what a flow or a job hides. */
record HiddenValuePolicy(Caller caller, Catalog catalog) {

  /** Returns if a call that the {@link AccessPolicy} admits may go ahead. */
  void judge(ApiCall call) {
    if (!call.reads() || caller.is(EDITOR) || call.path().endsWith("/profile/hours")) {
      return;
    }
    String subject = call.subject();
    if (call.isUnder("flows/*/rejects") && !call.path().endsWith("/references")) {
      HiddenInputs inputs = inputs();
      inputs.requireOpen(inputs.inputsOf(subject));
    } else if (call.isUnder("flows/*/trace")) {
      HiddenInputs inputs = inputs();
      inputs.requireOpen(inputs.tracedBy(subject));
    } else if (call.isUnder("flows/*/profile")) {
      toProfileFlow(call, catalog.versions(subject));
    } else if (call.isUnder("topics/*/profile")) {
      toProfileTopic(call, subject);
    } else if (call.path().matches("projects/\\*/jobs/\\*/runs/\\*/.+")) {
      toSeeRun(Definitions.find(catalog, "job", subject, call.name()));
    } else if (call.path().equals("projects/*/files/content")) {
      String path = Objects.requireNonNullElse(call.query("path"), "");
      inputs().requireOpen(Stream.of(Input.file(subject, null, path)));
    } else if (call.path().equals("projects/*/export")) {
      HiddenInputs inputs = inputs();
      inputs.requireOpen(
          catalog.all(EntryKind.DATASET).stream()
              .map(StoredDataset::getName)
              .filter(name -> subject.equals(catalog.projectOfDataset(name)))
              .flatMap(inputs::inputsOfDataset));
    } else if (call.isUnder("datasets/*/rows")) {
      HiddenInputs inputs = inputs();
      inputs.requireOpen(inputs.inputsOfDataset(subject));
    }
  }

  private void toProfileFlow(ApiCall call, List<StoredVersion> versions) {
    if (versions.isEmpty()) {
      return;
    }
    StoredVersion latest = versions.get(versions.size() - 1);
    if ("input".equalsIgnoreCase(call.query("side"))) {
      inputs().requireOpen(HiddenInputs.inputsOf(latest));
      catalog.latestVersions().stream()
          .flatMap(writer -> writer.getTargets().stream())
          .map(TopicUse::getTopic)
          .filter(topic -> SourceUse.anyReads(latest, topic))
          .forEach(topic -> toProfileTopic(call, topic));
    } else if (!caller.is(EDITOR, latest.getProject())) {
      latest.getTargets().forEach(target -> toProfileTopic(call, target.getTopic()));
    }
  }

  private void toProfileTopic(ApiCall call, String topic) {
    inputs().requireOpen(Stream.of(Input.topic(topic)));
    for (StoredVersion latest : catalog.latestVersions()) {
      if (writes(latest, topic) && !caller.is(EDITOR, latest.getProject())) {
        requireHiddenThen(call, latest, topic);
      }
    }
  }

  /** A target's profile also holds what the flow wrote before it began to hide a column. */
  private void requireHiddenThen(ApiCall call, StoredVersion latest, String topic) {
    Set<String> hidden = FlowOutline.of(latest).hidden();
    int lastOpen =
        catalog.versions(latest.getFlow()).stream()
            .filter(version -> !hidden.isEmpty() && writes(version, topic))
            .filter(version -> !FlowOutline.of(version).hidden().containsAll(hidden))
            .mapToInt(StoredVersion::getNumber)
            .max()
            .orElse(0);
    int asked = number(call, "version");
    int oldest =
        call.path().endsWith("/drift") ? Math.min(asked, number(call, "baseline_version")) : asked;
    if (lastOpen > 0 && oldest <= lastOpen) {
      throw new AccessDeniedException(
          "version %d of %s wrote values that the flow now hides; choose later versions, or ask an editor of the project %s"
              .formatted(lastOpen, latest.getFlow(), latest.getProject()));
    }
  }

  private void toSeeRun(@Nullable StoredDefinition job) {
    if (job != null) {
      HiddenInputs inputs = inputs();
      Flow flow = inputs.flowOf(job);
      if (flow == null) {
        caller.require(EDITOR, job.getProject());
      } else {
        inputs.requireOpen(inputs.inputsOf(flow, job.getProject()));
      }
    }
  }

  private static boolean writes(StoredVersion version, String topic) {
    return version.getTargets().stream().anyMatch(use -> use.getTopic().equals(topic));
  }

  private static int number(ApiCall call, String parameter) {
    String text = call.query(parameter);
    return text != null && text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }

  private HiddenInputs inputs() {
    return new HiddenInputs(caller, catalog);
  }
}
