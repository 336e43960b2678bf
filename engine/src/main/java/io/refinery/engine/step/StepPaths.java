package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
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
  private PathUse current = whole;
  private boolean isCompiling;
  private boolean hasClosedInput;
  private boolean findsThemItself;
  private boolean addsUnknown;
  private boolean isInDoubt;
  private boolean isWrappedWhole;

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
      for (String name : use.writes) {
        if (PathActions.loopsOf(name) > 0) {
          throw scope.refusal(
              "op",
              "a step that looks at other rows cannot write to every item, as in "
                  + Values.quote(name),
              "explode the list first, or name one item, as with [0]");
        }
      }
      gathered.addAll(PathActions.gathered(use));
      return action;
    } else if (ofParts.containsAll(use.paths())) {
      return action;
    }
    isWrappedWhole = true;
    gathered.addAll(PathActions.gathered(use));
    return PathActions.around((RowAction) action, use, scope);
  }

  /** Where every column is known and none was opened, no name is a path, whatever it looks like. */
  private PathUse unlessAllAreColumns(PathUse use) {
    return hasClosedInput && !schema.isOpen() ? new PathUse() : use;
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
