package io.refinery.engine.step;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a step can see and declare while it is compiled. A fault is thrown as a refusal. */
public final class Scope {
  /** Gives a value, null or a {@link Failure}. It is never called for null. */
  @FunctionalInterface
  public interface CellFunction<T> {
    @Nullable Object apply(T value);
  }

  private final Compilation compilation;
  private final Node.Mapping node;
  private final String id;
  private final int number;
  private final OnError onError;
  private final StepPaths paths;
  private @Nullable Supplier<Compilation> secondInput;

  /**
   * Opens the scope of one step.
   *
   * @param number the step's place in its flow, from 1
   */
  public Scope(Compilation compilation, Node.Mapping node, String id, int number, OnError onError) {
    this.compilation = compilation;
    this.node = node;
    this.id = id;
    this.number = number;
    this.onError = onError;
    paths = new StepPaths(this, compilation.columns());
  }

  /** Compiles the step. Meanwhile, and then on each row, the paths that it names are columns. */
  public Action compile(Operation operation) {
    return paths.compile(operation);
  }

  /** A scope of this step on other columns, whose declarations do not reach the flow. */
  public Scope apart(RowSchema rowSchema) {
    Compilation own = new Compilation(environment(), compilation.constants(), rowSchema);
    return new Scope(own, node, id, number, onError);
  }

  /** Lets the step ask for the input that its {@link InputName} names. */
  public Scope withSecondInput(Supplier<Compilation> input) {
    secondInput = input;
    return this;
  }

  /** A scope of this step on the columns of its second input, whose rows its action gets too. */
  public Scope secondInput(InputName name) {
    if (secondInput == null) {
      throw new Refusal(name.span(), "a step cannot read a second input here", null);
    }
    return new Scope(secondInput.get(), node, id, number, onError);
  }

  /** See {@link ColumnTracker#drops}. */
  public boolean flowDrops(String column) {
    return compilation.columns().drops(column);
  }

  public String id() {
    return id;
  }

  public ColumnUses uses() {
    return compilation.columns().uses();
  }

  /** See {@link Compilation#shared}. */
  public <T> T shared(Class<T> type, Supplier<T> first) {
    return compilation.shared(type, first);
  }

  /** See {@link ColumnTracker#isBlind}. */
  public boolean isBlind() {
    return compilation.columns().isBlind();
  }

  /** The columns as they stand, with whatever this step has declared so far. */
  public RowSchema rowSchema() {
    return compilation.columns().rowSchema();
  }

  public Column column(ColumnName name) {
    return paths.require(name);
  }

  /** Makes {@link #rowSchema} show what stands at a name that may be a path, and may be new. */
  public void open(ColumnName name) {
    paths.open(name);
  }

  /** Declares a name that the step gives to a column, if it does not {@link #write} it. */
  public void name(ColumnName name, boolean isAdded) {
    paths.open(name);
    paths.write(name.text(), isAdded);
  }

  /**
   * What a column's name starts with because it is, or on unseen input may be, a field of an
   * object, such as {@code user.}.
   */
  public String prefixOf(String column) {
    return paths.prefixOf(column);
  }

  /** Whether a name that the step has declared is known to lead into an object or a list. */
  public boolean isPath(String name) {
    return paths.isPath(name);
  }

  /** Declares that an expression reads members of a column, which therefore holds objects. */
  public void lookInto(String column) {
    paths.lookInto(column);
  }

  /** Declares that the step tells rows apart by this column or path. */
  void groupBy(String name) {
    paths.groupBy(name);
  }

  /** Declares that the step must see rows as they are, as it follows any paths itself. */
  public void keepRowsClosed() {
    paths.leaveToTheStep();
  }

  /** Builds what a step does to one column or path, which needs nothing of its other columns. */
  public RowAction part(String column, Supplier<RowAction> building) {
    return footprints().part(column, () -> paths.part(column, building));
  }

  /** The columns that a parameter lists, each once. */
  public List<Column> columns(List<ColumnName> names) {
    if (names.isEmpty()) {
      throw refusal("columns", "no column is named", "name at least one");
    }
    List<Column> columns = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (ColumnName name : names) {
      Column column = column(name);
      if (!seen.add(column.name())) {
        throw new Refusal(name.span(), "\"" + column.name() + "\" is named twice", "remove one");
      }
      columns.add(column);
    }
    return columns;
  }

  public Slot read(ColumnName name) {
    return new Slot(column(name).name());
  }

  /** A column that the step writes: the one of this name, or else a new one at the end. */
  public Output write(String name, Type type) {
    open(new ColumnName(name, spanOf("op")));
    Column existing = rowSchema().find(name);
    paths.write(existing == null ? name : existing.name(), false);
    if (existing == null) {
      uses().make(name);
    }
    footprints().write(existing == null ? name : existing.name());
    return output(name, type);
  }

  /** Declares that the step changes something inside a column's objects or lists. */
  public void rewrite(Column column, Contents contents) {
    footprints().write(column.name());
    produce(rowSchema().with(column.revised(contents)));
  }

  /** A column that the step only judges: nothing but {@code on_error} puts a value there. */
  public Output guard(Column column) {
    return recovers() ? write(column.name(), column.type()) : output(column.name(), column.type());
  }

  /** Declares what deletes must know of the step beyond its columns, as that it filters rows. */
  public void mark(Footprint.Trait trait) {
    footprints().mark(trait);
  }

  public Footprints footprints() {
    return compilation.columns().footprints();
  }

  private Output output(String name, Type type) {
    Column existing = rowSchema().find(name);
    Column column = existing == null ? new Column(name, type) : existing.withType(type);
    produce(rowSchema().with(column));
    return new Output(new Slot(column.name()), recovers(), fallback(type));
  }

  /** Declares the columns that leave the step. */
  public void produce(RowSchema rowSchema) {
    produce(rowSchema, "dropped it; move this step above that one");
  }

  /** As {@link #produce(RowSchema)}, saying what the step did with any column that is now gone. */
  public void produce(RowSchema rowSchema, String whatBecameOfThem) {
    compilation.columns().advance(rowSchema, "step " + number + " " + whatBecameOfThem);
  }

  /** Declares that the step makes columns whose names only the data knows. */
  public void produceUnknown() {
    compilation.columns().open();
    paths.addUnknown();
  }

  /** Builds one action for each column, and runs them all. */
  public RowAction each(List<ColumnName> names, Function<Column, RowAction> action) {
    List<RowAction> actions = new ArrayList<>();
    for (Column column : columns(names)) {
      actions.add(part(column.name(), () -> action.apply(column)));
    }
    return footprints().join(actions);
  }

  /** Whether {@code on_error} puts a value in place of a failure. {@link Output} sees to it. */
  public boolean recovers() {
    return onError instanceof OnError.Use;
  }

  /** The value that {@code on_error} gives, for a step that has no cell to write it to. */
  public @Nullable Object fallback(Type type) {
    if (!(onError instanceof OnError.Use use)) {
      return null;
    }
    Object value = use.value().as(type);
    if (value instanceof Failure failure) {
      throw new Refusal(
          use.value().node().span(), failure.reason(), "give a value of that type, or use clear");
    }
    return value;
  }

  public Dataset dataset(Node.Scalar name) {
    if (!Names.isValid(name.text())) {
      throw new Refusal(name.span(), "no dataset can have this name", Names.RULE);
    }
    Dataset dataset = environment().datasets().find(name.text());
    if (dataset == null) {
      throw new Refusal(
          name.span(),
          "there is no dataset \"" + name.text() + "\"",
          environment().datasets().fixForMissing(name.text()));
    }
    compilation.datasetsUsed().add(name.text());
    return dataset;
  }

  /** The values of a dataset's column. The parameter {@code key} is where a user names it. */
  public KeyIndex index(Node.Scalar datasetName, String column, boolean ignoreCase) {
    boolean named = node.get("key") != null;
    ColumnName key = new ColumnName(column, spanOf(named ? "key" : "dataset"));
    Column found = datasetColumn(datasetName, key, named ? "" : "name its column with key; ");
    return dataset(datasetName).index(found.name(), ignoreCase);
  }

  /** For a step that passes on whichever columns the dataset has. */
  public List<Column> datasetColumns(Node.Scalar datasetName) {
    compilation.datasetsTakenWhole().add(datasetName.text());
    return dataset(datasetName).rowSchema().columns();
  }

  public Column datasetColumn(Node.Scalar datasetName, ColumnName name) {
    return datasetColumn(datasetName, name, "");
  }

  private Column datasetColumn(Node.Scalar datasetName, ColumnName name, String advice) {
    RowSchema rowSchema = dataset(datasetName).rowSchema();
    Column found = rowSchema.at(name.text());
    if (found == null && rowSchema.isClosed() && !mayLeadInside(name.text(), rowSchema)) {
      String choices = Spelling.suggest(name.text(), rowSchema.names());
      throw new Refusal(
          name.span(),
          "the dataset \"" + datasetName.text() + "\" has no column \"" + name.text() + "\"",
          choices == null ? null : advice + choices);
    }
    return found == null ? new Column(name.text(), Type.ANY) : found;
  }

  /** Whether a path starts in a column of objects or lists whose insides are not known. */
  private static boolean mayLeadInside(String name, RowSchema rowSchema) {
    return rowSchema.columns().stream()
        .anyMatch(
            column ->
                ColumnPath.leadsInto(name, column.name())
                    && column.contents() == null
                    && Set.of(Type.OBJECT, Type.LIST, Type.ANY).contains(column.type()));
  }

  /** A built-in meaning, or one of the flow's own. */
  public Meaning meaning(String name, Span where) {
    return compilation.meanings().require(name, where);
  }

  /** The meaning that the step's parameter names, or else the one forced on the column. */
  public Meaning meaningOf(Column column, @Nullable String named) {
    String name = named == null ? column.meaning() : named;
    if (name == null) {
      throw refusal(
          "meaning",
          "\"" + column.name() + "\" has no meaning set",
          "name one, as in meaning: email");
    }
    return meaning(name, spanOf("meaning"));
  }

  /** The flow's constants, with the step's own over them. */
  public Map<String, Object> constants() {
    Map<String, Object> constants = new LinkedHashMap<>(compilation.constants().value());
    constants.putAll(compilation.rowConstants());
    if (node.get("constants") instanceof Node.Mapping own) {
      constants.putAll(own.value());
    }
    return constants;
  }

  /** Lets the steps that follow read these values as {@code key('Constants.NAME.…')}. */
  public void supplyConstants(String name, Map<String, RowConstant> values) {
    compilation.rowConstants().put(name, values);
  }

  public void withdrawConstants(String name) {
    compilation.rowConstants().remove(name);
  }

  /** The notes of all steps so far, which a step that is made of others may reword. */
  public List<Problem> notes() {
    return compilation.notes();
  }

  public Environment environment() {
    return compilation.environment();
  }

  public boolean isStream() {
    return environment().mode() == Environment.Mode.STREAM;
  }

  /** Refuses, on a topic, what can only be done to input that has an end. */
  public void requireEnd(String what, String onTopic) {
    if (isStream()) {
      throw refusal("op", what + " needs input that has an end, and a topic has none", onTopic);
    }
  }

  /** Where a parameter stands, or the step where it was not given. */
  public Span spanOf(String parameter) {
    return node.nearest(parameter).span();
  }

  public Refusal refusal(String parameter, String message, @Nullable String fix) {
    return new Refusal(spanOf(parameter), message, fix);
  }

  /** Refuses the step unless it gives exactly one of these parameters. */
  public void requireOneOf(String... parameters) {
    List<String> given = Stream.of(parameters).filter(this::gives).toList();
    if (given.isEmpty()) {
      throw new Refusal(node.span(), "give one of: " + String.join(", ", parameters), null);
    } else if (given.size() > 1) {
      refuseBeside(given.get(0), given.get(1));
    }
  }

  /** Refuses the step if it gives a parameter that would do nothing beside another. */
  public void refuseBeside(String parameter, String... others) {
    for (String other : others) {
      if (gives(parameter) && gives(other)) {
        throw refusal(other, other + " does not go with " + parameter, "remove one of them");
      }
    }
  }

  private boolean gives(String parameter) {
    Node given = node.get(parameter);
    return given != null
        && !(given instanceof Node.Scalar scalar && scalar.written().matches("|null|~"));
  }

  /** Tells the user something that is no reason to refuse the flow. */
  public void note(Span span, String message) {
    compilation.notes().add(new Problem(span, id, message, null));
  }
}
