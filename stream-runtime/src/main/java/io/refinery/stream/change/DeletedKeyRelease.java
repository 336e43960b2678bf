package io.refinery.stream.change;

import io.refinery.engine.plan.KeyReleases;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.operator.PlanRunner;
import io.refinery.stream.operator.WrittenKeys;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyStates;
import io.refinery.stream.version.KeyedStep;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has a step such as deduplicate forget the keys of rows that are gone, so that a row which comes
 * back is no duplicate. An event need not say what its row held, so the task of the source
 * partition notes that under the record's key. On a plain topic it notes only what was deleted.
 */
public final class DeletedKeyRelease {
  private final TaskContext flow;
  private final KeyStates states;

  /**
   * What is known of one source row: its keys at the step, and its last event's place in the log.
   */
  private record Note(boolean isGone, long log, Set<Bytes> held) {
    static Note read(byte @Nullable [] stored) {
      if (stored == null) {
        return new Note(false, 0, Set.of());
      }
      ByteSource in = new ByteSource(stored);
      Note note = new Note(in.next() == 1, in.number(), new LinkedHashSet<>());
      while (in.hasMore()) {
        note.held.add(new Bytes(in.block()));
      }
      return note;
    }

    byte[] stored() {
      ByteSink out = new ByteSink(48).put(isGone ? 1 : 0).putNumber(log);
      held.forEach(key -> out.putBlock(key.array()));
      return out.toArray();
    }
  }

  public DeletedKeyRelease(TaskContext flow, KeyStates states) {
    this.flow = flow;
    this.states = states;
  }

  /** The releases that must go ahead of a record's rows. */
  public List<InFlightRow> releases(PlanRunner.Run run) {
    SourceRecord source = run.source();
    List<KeyReleases> steps = run.runner().releases();
    boolean mayMatter = run.change() != null || deletes(run) || states.hasNotes();
    if (steps.isEmpty()
        || !mayMatter
        || source.replayContext().isReplay()
        || source.oversize() > 0) {
      return List.of();
    }
    List<InFlightRow> releases = new ArrayList<>();
    for (KeyReleases step : steps) {
      if (!step.isFedBy(run.sourcePlace())) {
        continue;
      }
      for (Bytes key : released(run, step)) {
        RowResult release = RowResult.Waiting.release(step.stage().index(), key.array());
        releases.add(new InFlightRow(source.withoutContents(0), run.version(), false, release));
      }
    }
    return releases;
  }

  private Set<Bytes> released(PlanRunner.Run run, KeyReleases releases) {
    KeyedStep step = run.runner().stepAt(releases.stage().index());
    byte[] key = run.source().key();
    byte[] identity = key == null ? null : WrittenKeys.identityOf(key);
    Note before = Note.read(identity == null ? null : states.noteOf(step, identity));
    ChangeEvent change = run.change();
    boolean deletes = deletes(run);
    if (change == null ? !deletes && !before.isGone : change.kind() == ChangeEvent.Kind.SIGNAL) {
      return Set.of();
    }
    Row row = run.sourceRow();
    Set<Bytes> released = new LinkedHashSet<>(before.held);
    Set<Bytes> held = row == null || change != null ? Set.of() : releases.heldBy(row);
    if (row != null && change != null) {
      KeyReleases.Found found = releases.in(row, change);
      held = found.held();
      released.addAll(found.released());
      if (found.all() && identity == null) {
        states.releaseAll(step);
      }
    }
    boolean arrives = run.results().stream().anyMatch(RowResult.Waiting.class::isInstance);
    long log = change == null ? 0 : change.position().log();
    if (arrives && !before.isGone && !isInsertedAgain(run.source(), change, log, before)) {
      released.removeAll(held);
    } else {
      released.addAll(held);
    }
    if (identity != null) {
      boolean isGone = !arrives && (deletes || before.isGone);
      Note now = new Note(isGone, log, arrives && change != null ? held : Set.of());
      states.note(step, identity, now.stored());
    }
    return released;
  }

  /** The truncation in between may be in another partition, and not have been heard of yet. */
  private boolean isInsertedAgain(
      SourceRecord source, @Nullable ChangeEvent change, long log, Note before) {
    return change != null
        && !change.isUpdate()
        && before.log > 0
        && log > before.log
        && flow.partitionsOf(source.topic()) > 1;
  }

  private static boolean deletes(PlanRunner.Run run) {
    ChangeEvent change = run.change();
    return change == null
        ? run.source().value() == null || run.hasDeleted()
        : change.kind() == ChangeEvent.Kind.DELETE;
  }
}
