package io.refinery.engine.privacy;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Compiles a privacy step. Whatever hides a column does it through this. */
public final class Hiding {
  static final String FIX_FOR_UNMATCHED =
      "check its spelling; if only some records have it, declare it under the source's columns";

  private static final Set<Type> HOLDERS = Set.of(Type.ANY, Type.OBJECT, Type.LIST);

  private final Scope scope;
  private final Concealment concealment;

  private Hiding(Scope scope, Concealment concealment) {
    this.scope = scope;
    this.concealment = concealment;
  }

  public static RowAction compile(Scope scope, Cells cells, Concealment concealment) {
    List<ColumnName> names = cells.columns();
    if (names.isEmpty()) {
      throw scope.refusal("columns", "no column is named", "name at least one");
    } else if (!cells.into().isEmpty() && cells.into().size() != names.size()) {
      throw scope.refusal(
          "into", "into needs one name for each column", "give " + names.size() + " in all");
    }
    scope.keepRowsClosed();
    Hiding hiding = new Hiding(scope, concealment);
    Set<String> seen = new HashSet<>();
    List<RowAction> actions = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Named named = hiding.resolve(names.get(i));
      if (!seen.add(named.name.text())) {
        throw new Refusal(
            named.name.span(), "\"" + named.name.text() + "\" is named twice", "remove one");
      }
      ColumnName into = cells.into().isEmpty() ? null : cells.into().get(i);
      ColumnName copy =
          into == null || into.text().equalsIgnoreCase(named.name.text()) ? null : into;
      actions.add(
          scope
              .footprints()
              .part(
                  named.read(),
                  () -> copy == null ? hiding.inPlace(named) : hiding.into(named, copy)));
    }
    return scope.footprints().join(actions);
  }

  /** The message has a place for the column's name. */
  static String unmatched(String records) {
    return "no " + records + " has %s, so this step would hide nothing";
  }

  /**
   * What a step's name stands for, as far as the columns are known.
   *
   * @param whole the column of just that name
   * @param holder the column into which it is a path
   */
  private record Named(
      ColumnName name, @Nullable Column whole, @Nullable Column holder, boolean isCertain) {
    String read() {
      return whole == null && holder != null ? holder.name() : name.text();
    }
  }

  private Named resolve(ColumnName name) {
    RowSchema rowSchema = scope.rowSchema();
    ColumnPath path = ColumnPath.parse(name.text());
    Column whole = rowSchema.find(name.text());
    Column holder = path == null ? null : rowSchema.find(path.column());
    if (holder != null && !HOLDERS.contains(holder.type())) {
      if (whole == null) {
        throw new Refusal(
            name.span(),
            "%s is %s, so no path leads into it"
                .formatted(Values.quote(holder.name()), Values.describe(holder.type())),
            holder.type() == Type.STRING
                ? "if it holds JSON, put parse_json above this step"
                : null);
      }
      holder = null;
    }
    if (whole == null && holder == null) {
      if (rowSchema.extent() == RowSchema.Extent.SAMPLED) {
        String nearest = Spelling.nearest(name.text(), rowSchema.names());
        throw new Refusal(
            name.span(),
            unmatched("recent record").formatted(Values.quote(name.text())),
            nearest == null
                ? FIX_FOR_UNMATCHED
                : "did you mean \""
                    + nearest
                    + "\"? If not, declare it under the source's columns");
      } else if (path != null && !rowSchema.isClosed()) {
        // Only the records can say whether it is a path or a name.
        return new Named(name, null, null, false);
      }
    }
    if (whole == null && holder != null) {
      return new Named(name, null, scope.column(name.renamed(holder.name())), false);
    }
    boolean isCertain =
        whole != null && rowSchema.isClosed() && !scope.uses().isDeclared(name.text());
    Column column = scope.column(name);
    return new Named(
        name.renamed(column.name()),
        column,
        holder,
        isCertain || (whole != null && rowSchema.extent() == RowSchema.Extent.NAMED));
  }

  private HiddenColumn column(Named named) {
    String meaning = named.whole == null ? null : named.whole.meaning();
    return new HiddenColumn(scope, named.name, meaning, named.isCertain, concealment);
  }

  private RowAction inPlace(Named named) {
    HiddenColumn hidden = column(named);
    HiddenColumns.of(scope).add(hidden);
    for (Column column : scope.rowSchema().columns()) {
      boolean isTwin =
          hidden.selector().isColumn(column.name()) && !scope.uses().isMade(column.name());
      if (column.equals(named.whole) || isTwin) {
        scope.produce(scope.rowSchema().with(column.withoutMeaning()));
        var unused = scope.write(column.name(), Type.STRING);
      } else if (column.equals(named.holder)) {
        scope.rewrite(column, hidden.selector().asHidden(column).contentsOrUnknown());
      }
    }
    return hidden;
  }

  private RowAction into(Named named, ColumnName copy) {
    HiddenColumn original = column(named);
    String name = named.name.text();
    if (scope.isBlind() && (named.holder == null || named.holder.type() == Type.ANY)) {
      // Only a name that the flow knows can be seen to go.
      scope.column(named.name);
    }
    boolean isKnown = scope.rowSchema().at(name) != null;
    BooleanSupplier isDropped = () -> isKnown && scope.flowDrops(name);
    HiddenColumns.of(scope).addCopied(original, isDropped);
    if (copy.text().contains(Contents.ITEM)) {
      return RowAction.all(
          List.of(
              row -> watch(original, isDropped, row, value -> null).outcome,
              scope.part(name, () -> intoItems(named, copy))));
    }
    RowAction vacancy = NewColumns.reserve(scope, List.of(copy), List.of());
    ColumnPath path = ColumnPath.parse(name);
    boolean many = path != null && path.branches() && (named.whole == null || scope.isBlind());
    Output output = scope.write(copy.text(), many ? Type.LIST : Type.STRING);
    return row -> {
      Outcome outcome = vacancy.apply(row);
      if (outcome != Outcome.KEEP) {
        return outcome;
      }
      List<Object> results = new ArrayList<>(1);
      Watched watched = watch(original, isDropped, row, value -> keep(value, results));
      outcome = watched.outcome;
      if (outcome == Outcome.KEEP && watched.isPresent) {
        outcome = output.set(row, result(results, many));
      }
      return outcome instanceof Outcome.Rejected why && copy.text().equals(why.column())
          ? new Outcome.Rejected(name, why.reason())
          : outcome;
    };
  }

  private record Watched(Outcome outcome, boolean isPresent) {}

  /** Goes through the original, and guards it as a hidden column if the flow drops it. */
  private static Watched watch(
      HiddenColumn original, BooleanSupplier isDropped, Row row, Selector.Change taking) {
    // The original stays in the row, but is taken out of this copy, where it would explain a key.
    Row without = row.copy();
    Selector.Found found = original.selector().apply(without, taking);
    original.note(row, found);
    Outcome outcome = Outcome.KEEP;
    if (isDropped.getAsBoolean()) {
      outcome = original.guard(without, found);
      row.redact(without.origin().redaction());
    }
    return new Watched(outcome, found.present);
  }

  /** The work on one item, which gets its own result. */
  private RowAction intoItems(Named named, ColumnName copy) {
    Column input = scope.column(named.name);
    Slot slot = new Slot(input.name());
    NewColumns result = new NewColumns(scope, List.of(copy), Type.STRING, List.of(input));
    return row -> result.set(row, Takes.ANYTHING.apply(slot, row, concealment::ofValue));
  }

  private @Nullable Object keep(Object value, List<Object> results) {
    results.add(concealment.ofValue(value));
    return null;
  }

  private static @Nullable Object result(List<Object> results, boolean many) {
    Object first = results.isEmpty() ? null : results.get(0);
    return results.stream()
        .filter(Failure.class::isInstance)
        .findFirst()
        .orElse(many ? Collections.unmodifiableList(results) : first);
  }
}
