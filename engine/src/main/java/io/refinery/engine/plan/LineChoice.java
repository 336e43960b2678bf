package io.refinery.engine.plan;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The lines from one source to the same targets. A delete takes them all, unless they hide
 * different things: then it must take just those that its row took, or it would show a key that was
 * hidden there.
 */
final class LineChoice {
  private final List<Line> lines;
  private final boolean hideAlike;

  private LineChoice(List<Line> lines) {
    this.lines = lines;
    hideAlike =
        lines.stream().noneMatch(line -> line.hidden().dependOnRows())
            && lines.stream().map(line -> Set.copyOf(line.hidden().names())).distinct().count()
                == 1;
  }

  static List<LineChoice> byTargets(List<Line> lines) {
    Map<List<Integer>, List<Line>> byTargets = new LinkedHashMap<>();
    for (Line line : lines) {
      if (!line.deletes().targets().isEmpty() && !line.stopsDeletes()) {
        byTargets.computeIfAbsent(line.deletes().targets(), first -> new ArrayList<>()).add(line);
      }
    }
    return byTargets.values().stream().map(LineChoice::new).toList();
  }

  static List<Line> repeated(List<Line> lines, Row row, RowListener listener) {
    Repeat repeat = listener.repeat(row);
    return repeat == null
        ? lines
        : lines.stream().filter(line -> repeat.followsAny(line.atEnd(row), line.exit())).toList();
  }

  /** Deletes the keys that an update has left behind. */
  void formerKeys(Row row, ChangeEvent change, RowListener listener) {
    Row before = hideAlike ? null : change.before(row.origin());
    for (Line line : repeated(lines, row, listener)) {
      if (before == null || line.deletes().tracer().course(before, line.stages()).mayPass()) {
        line.deletes().deleteFormerKeys(row, change, line.reportingTo(listener, line.hidden()));
      }
    }
  }

  /** Returns whether the listener has heard of the record. The event is null for a tombstone. */
  boolean delete(
      Row row,
      @Nullable ChangeEvent change,
      RowListener listener,
      BiConsumer<Deletes, RowListener> finding) {
    List<Line> open = repeated(lines, row, listener);
    if (hideAlike && open.size() == 1) {
      Line line = open.get(0);
      finding.accept(line.deletes(), line.reportingTo(listener, line.hidden()));
      return true;
    }
    Row before = change == null ? null : change.before(row.origin());
    Findings findings = new Findings(listener);
    boolean isSure = true;
    for (Line line : open) {
      HiddenColumns hidden = line.hidden();
      if (!hideAlike) {
        KeyTracer.Course course =
            line.deletes().tracer().course(before == null ? row : before, line.stages());
        if (!course.mayPass()) {
          continue;
        }
        isSure &= course.isSure();
        hidden = hidden.without(course.skipped());
        findings.mayBeKeyedBy(hidden.without(course.undecided()), row, line);
      }
      finding.accept(line.deletes(), line.reportingTo(findings, hidden));
    }
    if (!isSure && findings.differ()) {
      if (change == null && open.get(0).deletes().readsChanges()) {
        // Such a tombstone only repeats the delete event before it.
        return findings.isRejected;
      }
      listener.rejected(
          open.get(0).atEnd(row),
          new Reject(
              Reject.TARGET,
              null,
              "the delete does not say which way its row went, and its key is hidden on only some of them; hide it for all rows of this target"));
      return true;
    }
    findings.passOn.forEach(Runnable::run);
    return findings.any;
  }

  /** Holds back the deletions of several lines, each once. */
  private static final class Findings extends ForwardingListener {
    private final List<Runnable> passOn = new ArrayList<>();

    /** Each deletion, with what stands for the record's key where the target keeps that. */
    private final Set<List<@Nullable Object>> keys = new HashSet<>();

    private boolean any;
    private boolean isRejected;

    Findings(RowListener listener) {
      super(listener);
    }

    /** Notes the record's key as these steps alone would leave it. */
    void mayBeKeyedBy(HiddenColumns hidden, Row row, Line line) {
      line.deletes()
          .keepingRecordKeys()
          .forEach(target -> alternatives.add(keyOf(new Deletion(target, null), row, hidden)));
    }

    private final Set<List<@Nullable Object>> alternatives = new HashSet<>();

    /** Whether some target would get the delete under more than one key. */
    boolean differ() {
      alternatives.addAll(keys);
      return alternatives.stream().map(key -> key.get(0)).distinct().count() < alternatives.size();
    }

    @Override
    public void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
      any = true;
      List<Deletion> fresh =
          deletions.stream().filter(each -> keys.add(keyOf(each, row, hidden))).toList();
      if (!fresh.isEmpty()) {
        passOn.add(() -> listener.deleted(row, fresh, hidden));
      }
    }

    @Override
    public void filtered(Row row) {}

    @Override
    public void rejected(Row row, Reject reject) {
      any = true;
      isRejected = true;
      listener.rejected(row, reject);
    }

    private static List<@Nullable Object> keyOf(Deletion deletion, Row row, HiddenColumns hidden) {
      return Arrays.asList(
          deletion.target(),
          deletion.key() == null
              ? hidden.ofDelete(row.fields(), row.origin()).key()
              : deletion.key());
    }
  }
}
