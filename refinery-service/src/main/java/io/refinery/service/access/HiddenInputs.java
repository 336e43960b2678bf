package io.refinery.service.access;

import static io.refinery.service.gate.Role.EDITOR;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.value.Text;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.flow.RejectsTopics;
import io.refinery.service.gate.AccessDeniedException;
import io.refinery.service.gate.Caller;
import io.refinery.service.usage.FlowOutline;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.version.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The topics, datasets, files and tables that hold what some flow or job hides. Their values are
 * for those who may edit a flow or job that reads them.
 */
final class HiddenInputs {
  private static final String FILES = "files";
  private static final String JOB = "job";
  private static final String PATTERN = "pattern";

  /** A flow or job, with one thing that it reads. */
  private record Reader(String called, String project, Input input, boolean hides) {}

  /** A thing that holds records. The place is a project or connection, where names need one. */
  record Input(String kind, String place, String name, @Nullable Subscription matched) {
    Input(String kind, String place, String name) {
      this(kind, place, name, null);
    }

    static Input topic(String name) {
      return new Input("topic", "", name);
    }

    static Stream<Input> of(Subscription topics) {
      String pattern = topics.patternText();
      return pattern == null
          ? topics.topics().stream().map(Input::topic)
          : Stream.of(new Input(PATTERN, "", pattern, topics));
    }

    static Input dataset(String name) {
      return new Input("dataset", "", name);
    }

    static Input file(String project, @Nullable String connection, String path) {
      String plain = ("/" + path).replaceAll("/(\\.?/)+", "/").replaceFirst("/\\.?$", "");
      return new Input("file", project + "/" + Objects.toString(connection, ""), plain);
    }

    /** A source's, which may be a folder or a pattern. */
    static Input files(String project, @Nullable String connection, String path) {
      Input one = file(project, connection, path);
      return new Input(FILES, one.place, one.name);
    }

    /** Whether some of the other's records may be among this one's. */
    boolean overlaps(Input other) {
      if (kind.equals(FILES) && other.kind.equals(FILES)) {
        return place.equals(other.place)
            && (stem().startsWith(other.stem()) || other.stem().startsWith(stem()));
      } else if (other.matched == null) {
        return includes(other);
      }
      return matched == null ? other.includes(this) : matched.mayOverlap(other.matched);
    }

    /** What the names of all files start with that this file, folder or pattern may give. */
    private String stem() {
      return Text.lower(name + "/").split("[*?]", -1)[0];
    }

    /** A source may be a folder, or a pattern of files or topics. */
    boolean includes(Input other) {
      if (matched != null && other.kind.equals("topic")) {
        return matched.includes(other.name);
      } else if (!place.equals(other.place)) {
        return false;
      } else if (!kind.equals(FILES) || !other.kind.startsWith("file")) {
        return kind.equals(other.kind) && name.equals(other.name);
      }
      // Two stars and their slash may stand for no folder at all.
      String pattern = Pattern.quote(name).replaceAll("(\\*\\*/|[*?])+", "\\\\E.*\\\\Q");
      return other.name.matches("(?is)" + pattern + "(/.*)?");
    }
  }

  private final Caller caller;
  private final Catalog catalog;
  private final List<Reader> readers = new ArrayList<>();

  HiddenInputs(Caller caller, Catalog catalog) {
    this.caller = caller;
    this.catalog = catalog;
    for (StoredVersion latest : catalog.latestVersions()) {
      boolean hides = FlowOutline.of(latest).hides();
      inputsOf(latest.getFlow())
          .forEach(
              input ->
                  readers.add(
                      new Reader(
                          "the flow " + latest.getFlow(), latest.getProject(), input, hides)));
    }
    for (StoredDefinition job : catalog.all(EntryKind.DEFINITION)) {
      Flow flow = job.getKind().equals(JOB) ? flowOf(job) : null;
      if (flow != null) {
        boolean hides = FlowOutline.of(flow).hides();
        inputsOf(flow, job.getProject())
            .forEach(
                input ->
                    readers.add(
                        new Reader("the job " + job.getName(), job.getProject(), input, hides)));
      }
    }
  }

  /** A flow's rejects are of every source that it has had. */
  Stream<Input> inputsOf(String flow) {
    return Stream.concat(
            catalog.versions(flow).stream().flatMap(HiddenInputs::inputsOf),
            RejectsTopics.of(flow, catalog).stream().map(Input::topic))
        .distinct();
  }

  /** A trace also shows what any version has looked up, and what it has written. */
  Stream<Input> tracedBy(String flow) {
    Stream<Input> others =
        catalog.versions(flow).stream()
            .flatMap(
                version ->
                    Stream.concat(
                        version.getDatasets().stream().flatMap(this::inputsOfDataset),
                        version.getTargets().stream().map(use -> Input.topic(use.getTopic()))));
    return Stream.concat(inputsOf(flow), others).distinct();
  }

  static Stream<Input> inputsOf(StoredVersion version) {
    return SourceUse.of(version).stream().flatMap(source -> Input.of(source.subscription()));
  }

  Stream<Input> inputsOf(Flow flow, String project) {
    return flow.sources().values().stream().flatMap(source -> inputsOf(source, project));
  }

  Stream<Input> inputsOf(Source source, String project) {
    if (source.isStream() && source.flow() == null) {
      return Input.of(Subscription.of(source, List.of()));
    } else if (source.flow() != null) {
      return catalog.versions(source.flow()).stream()
          .flatMap(version -> version.getTargets().stream())
          .map(target -> Input.topic(target.getTopic()));
    } else if (source.dataset() != null) {
      return inputsOfDataset(source.dataset());
    } else if (source.file() != null) {
      return Stream.of(Input.files(project, source.connection(), source.file()));
    }
    String what = String.valueOf(source.table() == null ? source.query() : source.table());
    return Stream.of(new Input("table", project + "/" + source.connection(), what));
  }

  /** The dataset, and the topic that it copies. */
  Stream<Input> inputsOfDataset(String name) {
    StoredFeed feed = catalog.find(EntryKind.DATASET_FEED, name);
    return feed == null || feed.getTopic() == null
        ? Stream.of(Input.dataset(name))
        : Stream.of(Input.dataset(name), Input.topic(feed.getTopic().getTopic()));
  }

  /** Null for a text that this release no longer reads, and so does not run. */
  @Nullable Flow flowOf(StoredDefinition job) {
    try {
      return ProjectBlocks.current(Job.parse(job.getText()).flow(), job.getProject(), catalog);
    } catch (Refusal unreadable) {
      return null;
    }
  }

  /** Returns if the caller may see the values of all these. */
  void requireOpen(Stream<Input> inputs) {
    inputs.forEach(this::requireOpen);
  }

  private void requireOpen(Input input) {
    for (Reader hider : readers) {
      if (hider.hides
          && hider.input.overlaps(input)
          && readers.stream()
              .noneMatch(
                  reader ->
                      caller.is(EDITOR, reader.project)
                          && covers(reader.input, input, hider.input))) {
        throw new AccessDeniedException(
            "this could show values that %s hides, so it needs the role editor in the project %s"
                .formatted(hider.called, hider.project));
      }
    }
  }

  /** Of a pattern, only the part that is hidden has to be read. */
  private static boolean covers(Input read, Input asked, Input hidden) {
    return read.includes(asked)
        || ((asked.matched != null || asked.kind.equals(FILES)) && read.includes(hidden));
  }
}
