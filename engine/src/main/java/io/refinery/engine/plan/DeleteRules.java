package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.ChangeOperator;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a flow must say, or be told, so that no target keeps a row that should be gone. */
final class DeleteRules {
  private static final String ONLY_GAINS =
      "has no keys, so deletes do not reach it and each update adds a row";

  private final Source source;
  private final boolean readsChanges;
  private final boolean takesChangesBack;
  private final KeyTracer tracer;
  private final List<Problem> notes;
  private final List<KeyFinder> finders = new ArrayList<>();

  /** For one line, from this source through the tracer's steps. */
  DeleteRules(Source source, KeyTracer tracer, List<Problem> notes) {
    this.source = source;
    this.tracer = tracer;
    this.notes = notes;
    readsChanges = Line.hasChanges(source);
    takesChangesBack = tracer.stages().anyMatch(stage -> stage.action() instanceof ChangeOperator);
  }

  /** Takes in the next target, whose key is null if it can delete nothing, or refuses it. */
  void check(Target target, @Nullable TargetKey key, Set<String> inputs) {
    requireFiltered(target);
    requireOrder(target);

    if (key == null) {
      if (onlyGains()) {
        note(target.node(), target.name() + " " + ONLY_GAINS);
      }
      return;
    }

    if (takesChangesBack
        && source.isStream()
        && key.isTheRecords()
        && source.keyFormat() != KeyFormat.STRING
        && source.keyFormat() != KeyFormat.JSON) {
      throw new Refusal(
          target.node().span(),
          "a group's row would have no key to delete it by, as the source's keys need a schema",
          "give the target a key, made of the columns under by");
    }
    KeyFinder finder = new KeyFinder(tracer, key, List.copyOf(inputs));
    finders.add(finder);
    String obstacle = finder.obstacle();
    if (readsChanges && !takesChangesBack && obstacle != null && !key.isTheRecords()) {
      throw new Refusal(
          target.node().nearest(key.isTable() ? "keys" : "key").span(),
          "a delete could not find its row, as this key comes from " + obstacle,
          "make the key from the source row's own columns");
    }
  }

  /** Refuses a step on change events whose figures they would make wrong. */
  static void refuseFigures(Action action, Scope scope) {
    if (!(action instanceof RowAction)
        && scope.footprints().upstream().hasChanges()
        && !scope.footprints().whole().is(Footprint.Trait.COUNTS_NOTHING)
        && !scope.environment().isPublished()) {
      throw scope.refusal(
          "op",
          "on change events this step's figures would be wrong: an update would count its row twice, and a delete take nothing back",
          "an aggregate without window or into takes changes back; for other figures keep a copy of the table with mode: upsert, and use that in a job; to count the events themselves, remove the source's envelope");
    }
  }

  /** Takes in the output of a flow that has no targets. */
  void checkOutput() {
    if (onlyGains()) {
      note(source.node().nearest("envelope"), "the output " + ONLY_GAINS);
    }
  }

  Deletes deletes(HiddenColumns hidden) {
    return new Deletes(tracer, finders, readsChanges, hidden);
  }

  /** At the end of a file, an aggregate gives each group's row once. */
  private boolean onlyGains() {
    return readsChanges && (source.isStream() || !takesChangesBack);
  }

  private void requireFiltered(Target target) {
    boolean revisits = source.isStream() || readsChanges;
    boolean byKey = target.mode() == Target.Mode.UPSERT || target.mode() == Target.Mode.UPDATE;
    Stage filter = tracer.last(Footprint.Trait.FILTERS);
    Stage summary = tracer.last(Footprint.Trait.SUMMARIZES);
    String hurdle =
        target.when() != null
            ? "its \"when\""
            : filter != null && (summary == null || summary.index() < filter.index())
                ? "step \"" + filter.id() + "\""
                : null;
    if (revisits && byKey && hurdle != null && target.filtered() == null) {
      throw new Refusal(
          target.node().nearest("mode").span(),
          "a key that stops passing " + hurdle + " would leave its old row in the table",
          "add filtered: delete to remove that row, or filtered: keep to leave it");
    }
  }

  /** Rows that wait at a later step would be written after their own deletes. */
  private void requireOrder(Target target) {
    boolean plainFile = !source.isStream() && !readsChanges;
    Stage holder =
        tracer.firstHolderAfterFilter(
            action ->
                plainFile
                    ? !(action instanceof RowAction)
                    : action instanceof Operator operator && operator.stopsDeletes());
    if (holder != null && target.filtered() == Target.Filtered.DELETE) {
      throw new Refusal(
          target.node().nearest("filtered").span(),
          "step \"%s\" holds rows back, and the deletes of a filter above it would overtake them"
              .formatted(holder.id()),
          "move the filter below that step");
    }
  }

  private void note(Node at, String message) {
    notes.add(new Problem(at.span(), message, null));
  }
}
