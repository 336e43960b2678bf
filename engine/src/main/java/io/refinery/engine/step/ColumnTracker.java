package io.refinery.engine.step;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a flow's columns from step to step, so that it can say what became of a missing one. */
public final class ColumnTracker {
  private final Map<String, String> fixesForGone = new HashMap<>();
  private final Footprints footprints;
  private final ColumnUses uses = new ColumnUses();
  private final Set<String> droppedForSome = new HashSet<>();
  private final List<ColumnTracker> onward = new ArrayList<>();
  private RowSchema rowSchema;
  private boolean blind;

  public ColumnTracker(RowSchema input) {
    rowSchema = input;
    blind = input == RowSchema.UNKNOWN;
    footprints = new Footprints(input);
  }

  /** For a branch that reads these inputs, whose columns together are those given. */
  static ColumnTracker after(List<ColumnTracker> inputs, RowSchema rowSchema) {
    ColumnTracker branch = new ColumnTracker(rowSchema);
    branch.footprints.inputs().clear();
    for (ColumnTracker input : inputs) {
      input.onward.add(branch);
      branch.blind |= input.blind;
      branch.footprints.inputs().addAll(input.footprints.inputs());
      branch.fixesForGone.putAll(input.fixesForGone);
    }
    // An input that may have any column has it in spite of one that dropped it.
    inputs.stream()
        .filter(input -> !input.rowSchema.isClosed())
        .forEach(input -> branch.fixesForGone.keySet().retainAll(input.fixesForGone.keySet()));
    branch.uses.follow(inputs.stream().map(ColumnTracker::uses).toList());
    return branch;
  }

  /**
   * Whether a column that is here now is gone for some rows at some target. It is known at the end.
   */
  public boolean drops(String column) {
    return ((rowSchema.at(column) == null || droppedForSome.contains(column))
            && !uses.isRenamed(column))
        || onward.stream().anyMatch(branch -> branch.drops(column));
  }

  /** Moves on to the columns of all rows, after a step that only some have been through. */
  public void advanceSomeRows(RowSchema next) {
    next.paths().stream()
        .map(Column::name)
        .filter(name -> rowSchema.at(name) == null)
        .forEach(droppedForSome::add);
    rowSchema = next;
  }

  public Footprints footprints() {
    return footprints;
  }

  public ColumnUses uses() {
    return uses;
  }

  public RowSchema rowSchema() {
    return rowSchema;
  }

  /** Whether the input was not at hand, or a refused step has left the columns unknown. */
  public boolean isBlind() {
    return blind;
  }

  /** The column, or a {@link Refusal} with the likely fix. */
  public Column require(ColumnName name) {
    uses.name(name.text());
    // Privacy steps ask about fields by paths in which lists have no part.
    uses.name(name.text().replace(Contents.ITEM, ""));
    Column known = rowSchema.find(name.text());
    if (known != null) {
      footprints.read(known.name());
      return known;
    }
    String message = "there is no column \"" + name.text() + "\" here";
    String fix = fixForGone(name.text());
    ColumnPath path = ColumnPath.parse(name.text());
    if (fix == null && path != null && rowSchema.isClosed()) {
      fix = fixForGone(path.column());
    }
    String nearest =
        Spelling.nearest(
            name.text(),
            path == null
                ? rowSchema.names()
                : rowSchema.paths().stream().map(Column::name).toList());
    if (fix != null) {
      throw new Refusal(name.span(), message, fix);
    } else if (rowSchema.isClosed()) {
      throw new Refusal(
          name.span(),
          message,
          nearest == null
              ? Spelling.suggest(name.text(), rowSchema.names())
              : "did you mean \"" + nearest + "\"?");
    }

    if (nearest != null && rowSchema.extent() == RowSchema.Extent.SAMPLED) {
      throw new Refusal(
          name.span(),
          "no recent record has a field \"" + name.text() + "\"",
          "did you mean \"" + nearest + "\"? If not, declare it under the source's columns");
    }
    if (rowSchema.columns().size() >= Limits.COLUMNS) {
      throw new Refusal(name.span(), "a row has at most " + Limits.COLUMNS + " columns", null);
    }
    Column unseen = new Column(name.text(), Type.ANY);
    rowSchema = rowSchema.with(unseen);
    footprints.inputs().add(unseen.name());
    footprints.read(unseen.name());
    return unseen;
  }

  /** Moves on to the next schema. Whoever names a column that it lacks is told the fix. */
  public void advance(RowSchema next, String fixForGone) {
    if (!next.isClosed() && next.extent() != rowSchema.extent()) {
      fixesForGone.clear();
    }
    for (Column column : rowSchema.columns()) {
      if (next.find(column.name()) == null) {
        fixesForGone.put(Text.fold(column.name()), fixForGone);
      }
    }
    rowSchema = next;
  }

  /** What to tell whoever names a column that a step took away, or null for any other name. */
  @Nullable String fixForGone(String name) {
    return fixesForGone.get(Text.fold(name));
  }

  /** Takes another view of the same rows, in which no column counts as gone. */
  void replace(RowSchema view) {
    rowSchema = view;
  }

  /** From here on, rows may have columns of any name, those that were gone too. */
  public void open() {
    rowSchema = rowSchema.opened();
    fixesForGone.clear();
  }

  /** From here on, any name is taken on trust. */
  public void loseTrack() {
    rowSchema = RowSchema.UNKNOWN;
    blind = true;
    fixesForGone.clear();
  }
}
