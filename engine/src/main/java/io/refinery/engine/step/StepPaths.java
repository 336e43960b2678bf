package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Gives one step its paths. It notes the names that the step declares while it is compiled, keeps
 * the schema open for them, and then puts the step's action inside {@link PathActions}.
 */
final class StepPaths {
  private final Scope scope;
  private final ColumnTracker columns;
  private final OpenedSchema schema;
  private final PathUse whole = new PathUse();
  private final Set<ColumnPath> ofParts = new HashSet<>();
  private final Set<String> gathered = new LinkedHashSet<>();
  private final Set<String> ofUnseenHolders = new HashSet<>();
  private final Set<String> holders = new HashSet<>();
  private PathUse current = whole;
  private boolean isCompiling;
  private boolean hasClosedInput;
  private boolean findsThemItself;
  private boolean addsUnknown;
  private boolean isInDoubt;
  private boolean isWrappedWhole;
  private boolean groupsItems;

  StepPaths(Scope scope, ColumnTracker columns) {
    this.scope = scope;
    this.columns = columns;
    schema = new OpenedSchema(columns);
  }

  Action compile(Operation operation) {
    Step declared = operation.getClass().getAnnotation(Step.class);
    whole.arranges = declared != null && declared.category() == Category.COLUMNS;
    RowSchema before = columns.rowSchema();
    hasClosedInput = before.isClosed() && !columns.isBlind();
    before.columns().stream()
        .filter(column -> column.type() == Type.OBJECT || column.contents() != null)
        .forEach(column -> holders.add(Text.fold(column.name())));
    isCompiling = true;
    try {
      Action action = wrapped(operation.compile(scope));
      gathered.forEach(this::gather);
      schema.close(
          action instanceof RowAction ? whole : new PathUse(), addsUnknown, scope.spanOf("op"));
      allowForDoubt(before);
      return action;
    } finally {
      isCompiling = false;
    }
  }

  RowAction part(String column, Supplier<RowAction> building) {
    PathUse outer = current;
    PathUse own = new PathUse();
    own.reads.add(column);
    current = own;
    RowAction bare = building.get();
    current = outer;
    outer.addAll(own);
    RowAction wrapped = PathActions.around(bare, unlessAllAreColumns(own), scope);
    if (wrapped == bare) {
      return bare;
    }
    ofParts.addAll(own.paths());
    gathered.addAll(PathActions.gathered(own));
    return row -> (isWrappedWhole ? bare : wrapped).apply(row);
  }

  Column require(ColumnName name) {
    Column column = resolve(name);
    if (!current.writes.contains(column.name())) {
      current.reads.add(column.name());
    }
    return column;
  }

  /** Opens the way to a name that need not be there yet. */
  void open(ColumnName name) {
    ColumnPath path = isCompiling ? ColumnPath.parse(name.text()) : null;
    if (path != null) {
      OpenedSchema.Found found = schema.open(path, name, false);
      note(found, path);
      isInDoubt |=
          found == OpenedSchema.Found.LIKELY_PATH && columns.rowSchema().find(name.text()) == null;
    }
  }

  void write(String name, boolean isAdded) {
    current.writes.add(name);
    if (isAdded) {
      current.added.add(name);
    }
  }

  void lookInto(String column) {
    current.lookedInto.add(column);
  }

  void groupBy(String name) {
    groupsItems |= PathActions.loopsOf(name) > 0;
  }

  void leaveToTheStep() {
    findsThemItself = true;
  }

  void addUnknown() {
    addsUnknown = true;
  }

  /** The object of which a column is a member, as far as is known, with its dot. */
  String prefixOf(String column) {
    ColumnPath path = ColumnPath.parse(column);
    return path != null && columns.isBlind() && !column.endsWith("]")
        ? path.holder(path.parts().size() - 1) + "."
        : schema.prefixOf(column);
  }

  boolean isPath(String name) {
    return schema.isInside(name);
  }

  private Column resolve(ColumnName name) {
    ColumnPath path = ColumnPath.parse(name.text());
    if (path == null) {
      return columns.require(name);
    }
    RowSchema before = columns.rowSchema();
    OpenedSchema opening = isCompiling ? schema : new OpenedSchema(columns);
    OpenedSchema.Found found = opening.open(path, name, true);
    note(found, path);
    if (found != OpenedSchema.Found.COLUMN && columns.rowSchema().find(name.text()) == null) {
      columns.replace(columns.rowSchema().with(new Column(name.text(), Type.ANY)));
    }
    Column column = columns.require(name);
    if (!isCompiling && found != OpenedSchema.Found.COLUMN) {
      columns.replace(before);
    }
    return column;
  }

  private void note(OpenedSchema.Found found, ColumnPath path) {
    RowSchema known = columns.rowSchema();
    isInDoubt |= columns.isBlind() && found != OpenedSchema.Found.PATH;
    if (found == OpenedSchema.Found.COLUMN
        && !columns.isBlind()
        && known.extent() == RowSchema.Extent.OPEN
        && known.find(path.toString()) == null
        && known.find(path.column()) == null
        && columns.fixForGone(path.column()) == null) {
      ofUnseenHolders.add(path.toString());
      isInDoubt = true;
    }
  }

  private Action wrapped(Action action) {
    PathUse use = unlessAllAreColumns(whole);
    if (findsThemItself) {
      return action;
    } else if (!(action instanceof RowAction)) {
      ItemRows items = ItemRows.of(use, scope);
      gathered.addAll(PathActions.gathered(use));
      return items == null ? action : overItems(action, items);
    } else if (ofParts.containsAll(use.paths())) {
      return action;
    }
    isWrappedWhole = true;
    gathered.addAll(PathActions.gathered(use));
    return PathActions.around((RowAction) action, use, scope);
  }

  /** The items take the place of the rows, for a step that does nothing but write to those. */
  private Action overItems(Action action, ItemRows items) {
    isWrappedWhole = true;
    String obstacle = "this step cannot write to every item of a list, as in ";
    if (action instanceof KeyedAction keyed) {
      if (!groupsItems) {
        return new KeyedItems(keyed, items);
      } else if (!scope.isStream()) {
        return GatheredItems.of(keyed, items);
      }
      obstacle = "on a topic a record is in one group, so a step cannot group the items of ";
    } else if (action instanceof WholeAction gathering
        && !gathering.addsRows()
        && !scope.footprints().whole().is(Footprint.Trait.SUMMARIZES)) {
      return new GatheredItems(gathering, items);
    }
    throw scope.refusal(
        "op",
        obstacle + Values.quote(items.name()),
        "explode the list first, or name one item, as with [0]");
  }

  /**
   * Where every column is known and none can hold what a name leads to, no name is a path, whatever
   * it looks like.
   */
  private PathUse unlessAllAreColumns(PathUse use) {
    return hasClosedInput
            && !schema.isOpen()
            && use.paths().stream().noneMatch(path -> holders.contains(Text.fold(path.column())))
        ? new PathUse()
        : use;
  }

  private void gather(String name) {
    Column item = columns.rowSchema().find(name);
    if (item != null) {
      Column list = new Column(EachItem.gatheredAs(item.name()), Type.LIST);
      columns.replace(columns.rowSchema().replacing(name, list.holding(Contents.ofItems(item))));
    }
  }

  /**
   * Where the rows will decide between a path and a column, later steps must be free to take
   * either. A flow on a topic is compiled like that, without its input's columns.
   */
  private void allowForDoubt(RowSchema before) {
    RowSchema after = columns.rowSchema();
    List<String> replaced = new ArrayList<>();
    if (columns.isBlind()) {
      replaced.addAll(whole.writes);
      whole.reads.stream().filter(name -> after.find(name) == null).forEach(replaced::add);
    }
    Predicate<Column> isStale =
        column ->
            ofUnseenHolders.contains(column.name())
                || (before.find(column.name()) != null
                    && replaced.stream()
                        .anyMatch(name -> ColumnPath.leadsInto(column.name(), name)));
    if (after.columns().stream().anyMatch(isStale)) {
      columns.replace(after.without(isStale));
    }
    if (isInDoubt) {
      columns.open();
    }
  }
}
