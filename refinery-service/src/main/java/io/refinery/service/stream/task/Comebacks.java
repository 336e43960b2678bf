package io.refinery.service.stream.task;

import io.refinery.engine.plan.KeyReleases;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.service.stream.ledger.SourceRecord;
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
final class Comebacks {
  private final FlowTopology flow;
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

  Comebacks(FlowTopology flow, KeyStates states) {
    this.flow = flow;
    this.states = states;
  }

  /** The releases that must go ahead of a record's rows. */
  List<Parcel> releases(Refiner.Run run) {
    SourceRecord source = run.source();
    List<KeyReleases> steps = run.refiner().releases();
    boolean mayMatter = run.change() != null || deletes(run) || states.hasNotes();
    if (steps.isEmpty() || !mayMatter || source.trail().isReplay() || source.oversize() > 0) {
      return List.of();
    }
    List<Parcel> releases = new ArrayList<>();
    for (KeyReleases step : steps) {
      for (Bytes key : released(run, step)) {
        Fate release = Fate.Waiting.release(step.stage().index(), key.array());
        releases.add(new Parcel(source.withoutContents(0), run.version(), false, release));
      }
    }
    return releases;
  }

  private Set<Bytes> released(Refiner.Run run, KeyReleases releases) {
    KeyedStep step = run.refiner().stepAt(releases.stage().index());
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
        states.releaseAll();
      }
    }
    boolean arrives = run.fates().stream().anyMatch(Fate.Waiting.class::isInstance);
    long log = change == null ? 0 : change.position().log();
    if (arrives && !before.isGone && !isInsertedAgain(change, log, before)) {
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
  private boolean isInsertedAgain(@Nullable ChangeEvent change, long log, Note before) {
    return change != null
        && !change.isUpdate()
        && before.log > 0
        && log > before.log
        && flow.source().partitions() > 1;
  }

  private static boolean deletes(Refiner.Run run) {
    ChangeEvent change = run.change();
    return change == null
        ? run.source().value() == null || run.hasDeleted()
        : change.kind() == ChangeEvent.Kind.DELETE;
  }
}
