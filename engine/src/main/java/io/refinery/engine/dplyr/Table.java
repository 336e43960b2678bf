package io.refinery.engine.dplyr;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Span;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data between two verbs while they are compiled: its columns, groups and stages so far. */
final class Table {
  private static final String TEMPORARY = "\0";
  private static final RowAction TIDY =
      RowAction.reshaping(shape -> shape.keep(at -> !shape.name(at).startsWith(TEMPORARY)));

  private final Scope scope;
  private final Consumer<Operation> stages;
  private final List<RowAction> waiting = new ArrayList<>();
  private List<String> groups = List.of();
  private Footprint footprint;
  private @Nullable Place listing;
  private boolean isOneShape;
  private boolean isOnlyChecked;
  private boolean groupsChanged;
  private boolean untidy;
  private int temporaries;
  private int passes;
  private int terms;

  Table(Scope scope, Consumer<Operation> stages) {
    this.scope = scope;
    this.stages = stages;
    isOnlyChecked = scope.isBlind();
    footprint = scope.footprints().whole();
  }

  /** A table like this one whose verbs leave the flow alone, and put their actions in a list. */
  Table trial(
      RowSchema rowSchema, List<String> trialGroups, List<Action> actions, boolean ofOneShape) {
    Scope apart = scope.apart(rowSchema);
    Table trial = new Table(apart, stage -> actions.add(stage.compile(apart)));
    trial.groups = trialGroups;
    trial.isOneShape = ofOneShape;
    trial.isOnlyChecked = isOnlyChecked && !ofOneShape;
    return trial;
  }

  void apply(Syntax syntax) {
    listing = null;
    Verb verb = Subset.VERBS.get(Subset.canonical(syntax.name()));
    if (verb == null) {
      throw Subset.unknown(syntax, "verb", Subset.VERBS.keySet());
    }
    for (Syntax.Argument each : syntax.arguments()) {
      if (each.piped()) {
        throw each.place()
            .refusal("the data can only be a verb's first argument", "remove the dot");
      }
    }
    Call call = new Call(syntax, verb.signature(), new Translator(this));
    verb.body().accept(call);
    call.finish();
  }

  Scope scope() {
    return scope;
  }

  RowSchema rowSchema() {
    return scope.rowSchema();
  }

  Column column(String name, Place place) {
    if (name.isEmpty() && rowSchema().find(name) == null) {
      throw place.refusal("a column needs a name", null);
    }
    // A span is slow to work out, and is needed only where there may be a fault.
    Span span = rowSchema().find(name) == null ? place.span() : scope.spanOf("code");
    return scope.column(new ColumnName(name, span));
  }

  /** Every column, for a selection that does not name its own. */
  List<Column> listColumns(Place selection) {
    listing = listing == null ? selection : listing;
    return rowSchema().columns();
  }

  /** Where the verb first depended on all the columns, if it did. */
  @Nullable Place listing() {
    return listing;
  }

  /** Whether a column that the schema lacks is sure to be missing from the rows too. */
  boolean hasNoOtherColumns() {
    return isOneShape || rowSchema().isClosed();
  }

  /**
   * Whether a file or a dataset is not at hand. A run will know its columns, so a verb that needs
   * them gets the benefit of the doubt.
   */
  boolean isOnlyChecked() {
    return isOnlyChecked && !scope.isStream();
  }

  /** Stands before a verb that was taken on trust, so that no row can come out of it wrong. */
  void bar() {
    Outcome barred = new Outcome.Rejected(null, "this verb needs all the columns to be known");
    row(row -> barred);
  }

  void onlyCheck() {
    isOnlyChecked = true;
  }

  List<String> groups() {
    return groups;
  }

  void group(List<String> columns) {
    groups = columns.stream().distinct().toList();
    groupsChanged = false;
  }

  void wrote(String column) {
    groupsChanged |= groups.contains(column);
  }

  Ordering groupOrder(Place place) {
    if (groupsChanged) {
      throw place.refusal(
          "this follows a change to a grouping column", "put it in a verb of its own");
    }
    return new Ordering(
        groups.stream()
            .map(name -> new Ordering.Key(Term.reading(column(name, place)), false))
            .toList());
  }

  /** Counts a term, as across() multiplies what is written. */
  void spend(Place place) {
    if (++terms > Limits.DPLYR_TERMS) {
      throw place.refusal(
          "this code unfolds to more than " + Limits.DPLYR_TERMS + " terms",
          "select fewer columns");
    }
  }

  /** A cell that carries a figure of the group to the verb that needs it. No schema lists it. */
  Slot temporary() {
    untidy = true;
    return new Slot(TEMPORARY + temporaries++);
  }

  void requireEnd(Call call, String onTopic) {
    if (scope.isStream()) {
      throw call.refusal(
          call.name() + "() needs input that has an end, and a topic has none", onTopic);
    }
  }

  void row(RowAction action) {
    waiting.add(action);
    if (untidy) {
      scope.mark(Footprint.Trait.VARIES);
      waiting.add(TIDY);
      untidy = false;
    }
  }

  /** Adds a stage that needs other rows. */
  void pass(Action action, Place place, Footprint.Trait... traits) {
    if (++passes > Limits.DPLYR_PASSES) {
      throw place.refusal(
          "this code goes through the whole input more than " + Limits.DPLYR_PASSES + " times",
          null);
    }
    if (!waiting.isEmpty()) {
      emitWaiting();
    }
    Stream.of(traits).forEach(scope::mark);
    emit(action);
  }

  /** On a topic each verb is one stage, so that stages are numbered alike for every schema. */
  void endVerb() {
    if (untidy) {
      row(row -> Outcome.KEEP);
    }
    if (!waiting.isEmpty() || scope.isStream() || isOneShape) {
      emitWaiting();
    }
    groupsChanged = false;
  }

  /** What the last stage reads and writes. */
  Footprint footprint() {
    return footprint;
  }

  private void emitWaiting() {
    emit(RowAction.all(List.copyOf(waiting)));
    waiting.clear();
  }

  private void emit(Action action) {
    Footprint declared = scope.footprints().whole();
    footprint = declared;
    stages.accept(
        stage -> {
          stage.footprints().include(declared);
          return action;
        });
    scope.footprints().begin();
  }
}
