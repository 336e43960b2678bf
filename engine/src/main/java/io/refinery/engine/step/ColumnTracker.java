package io.refinery.engine.step;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.util.HashMap;
import java.util.Map;

/** Follows a flow's columns from step to step, so that it can say what became of a missing one. */
public final class ColumnTracker {
  private final Map<String, String> fixesForGone = new HashMap<>();
  private final Footprints footprints;
  private final ColumnUses uses = new ColumnUses();
  private RowSchema rowSchema;
  private boolean blind;

  public ColumnTracker(RowSchema input) {
    rowSchema = input;
    blind = input == RowSchema.UNKNOWN;
    footprints = new Footprints(input);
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
    Column known = rowSchema.find(name.text());
    if (known != null) {
      footprints.read(known.name());
      return known;
    }
    String message = "there is no column \"" + name.text() + "\" here";
    String fix = fixesForGone.get(Text.fold(name.text()));
    if (fix != null) {
      throw new Refusal(name.span(), message, fix);
    } else if (rowSchema.isClosed()) {
      throw new Refusal(name.span(), message, Spelling.suggest(name.text(), rowSchema.names()));
    }
    String nearest = Spelling.nearest(name.text(), rowSchema.names());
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

  /** Moves on to the next heading. Whoever names a column that it lacks is told the fix. */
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
