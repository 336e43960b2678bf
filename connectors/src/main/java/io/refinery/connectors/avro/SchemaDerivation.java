package io.refinery.connectors.avro;

import io.refinery.connectors.ColumnValues;
import io.refinery.connectors.SchemaNames;
import io.refinery.connectors.TargetRows;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The schema that a flow's rows call for. A column that no step wrote keeps its source's Avro
 * field; any other is typed by what the flow says of it and by its values, and may be null.
 */
public final class SchemaDerivation {
  /** Marks a record that Refinery made up, and so may change to follow its flow and source. */
  private static final String DERIVED = "refinery.derived";

  /** The event type that such a record holds the rows of. */
  static final String TYPE = "refinery.type";

  private final String name;
  private final @Nullable String type;
  private final RowSchema rowSchema;
  private final List<Row> rows;
  private final List<Schema> sources;
  private final Map<String, List<Cell>> cells = new LinkedHashMap<>();
  private final List<FieldDraft> fields = new ArrayList<>();

  private record Cell(Row row, int position) {
    @Nullable Object value() {
      return row.get(position);
    }
  }

  /**
   * Derives from rows of a flow's output.
   *
   * @param target what the record is named after, such as a topic
   * @param rowSchema what is known of the output's columns
   * @param sources schemas of the flow's input, newest first, besides those of the rows
   */
  public SchemaDerivation(
      String target, RowSchema rowSchema, List<Row> rows, List<Schema> sources) {
    this(target, null, rowSchema, rows, sources);
  }

  /** The same for the rows of one event type, after which the record is named. */
  SchemaDerivation(
      String target,
      @Nullable String type,
      RowSchema rowSchema,
      List<Row> rows,
      List<Schema> sources) {
    this.type = type;
    name =
        "refinery."
            + SchemaNames.legal(target)
            + (type == null ? "" : "." + SchemaNames.legal(type));
    this.rowSchema = rowSchema;
    this.rows = rows;
    this.sources = sources.stream().flatMap(each -> AvroTypes.records(each).stream()).toList();
    if (rowSchema.isClosed()) {
      rowSchema.names().forEach(column -> cells.put(column, new ArrayList<>()));
    }
    for (Row row : rows) {
      for (int position = 0; position < row.shape().size(); position++) {
        cells
            .computeIfAbsent(row.shape().name(position), column -> new ArrayList<>())
            .add(new Cell(row, position));
      }
    }
    Shape seen = Shape.of(List.copyOf(cells.keySet()));
    rowSchema.columns().stream()
        .filter(
            column -> ColumnValues.isExpected(column) && seen.find(column.name()) == Shape.ABSENT)
        // On a topic, a flow knows a field that it has written only by its path.
        .filter(column -> rows.stream().noneMatch(new Slot(column.name())::isIn))
        .forEach(column -> cells.put(column.name(), List.of()));
    Set<String> paths = new HashSet<>();
    cells.forEach(
        (column, its) -> fields.add(draft(column, its, SchemaNames.claim(column, paths))));
  }

  /** The schema for values that are not rows, such as keys. */
  public static Schema ofValues(String target, List<Object> values) {
    return TypeSketch.of(Type.ANY, values)
        .schema("refinery." + SchemaNames.legal(target), SchemaPurpose.STREAM);
  }

  public static boolean isDerived(Schema schema) {
    return schema.getObjectProp(DERIVED) != null;
  }

  /** The schema for a target that has none. */
  public Schema schema(@Nullable String description) {
    // A type that holds itself goes on doing so as its source declares it, under its own name.
    boolean isNamedForType =
        type != null
            && fields.stream().noneMatch(field -> NestedTypes.occurrences(type, field.type()) > 0);
    Schema record =
        Schema.createRecord(
            isNamedForType ? TargetRows.fullName(name, type) : name + "_value",
            description,
            null,
            false,
            FieldDraft.build(fields, new HashSet<>()));
    record.addProp(DERIVED, true);
    if (type != null) {
      record.addProp(TYPE, type);
    }
    return reparsed(record);
  }

  /** The target's schema, widened no further than the rows need. */
  public Schema widen(Schema existing, boolean addsColumns) {
    if (AvroKind.of(existing) != AvroKind.RECORD) {
      return existing;
    }
    AvroEncoder encoder = new AvroEncoder(!addsColumns);
    TypeWidening.Leeway leeway =
        addsColumns && isDerived(existing) ? TypeWidening.Leeway.FOLLOW : TypeWidening.Leeway.NONE;
    Schema wider = TypeWidening.emptied(existing);
    wider.setFields(
        new TypeWidening(addsColumns)
            .fields(
                existing,
                fields,
                leeway,
                (field, draft) ->
                    !values(draft).isEmpty()
                        && values(draft).stream()
                            .allMatch(value -> encoder.fits(value, field.schema()))));
    return reparsed(wider);
  }

  List<FieldDraft> fields() {
    return fields;
  }

  RowSchema rowSchema() {
    return rowSchema;
  }

  List<@Nullable Object> values(FieldDraft field) {
    List<@Nullable Object> values = new ArrayList<>();
    cells.getOrDefault(field.column(), List.of()).forEach(cell -> values.add(cell.value()));
    return values;
  }

  /** The schema as its readers will see it, where each name has one definition. */
  static Schema reparsed(Schema schema) {
    return AvroTypes.parser().parse(schema.toString());
  }

  private FieldDraft draft(String columnName, List<Cell> its, String path) {
    Column column = rowSchema.find(columnName);
    if (column == null) {
      column = new Column(columnName, Type.ANY);
    }
    FieldDraft draft = carried(column, its);
    draft = draft == null ? revised(column.withName(columnName), its, path) : draft;
    if (draft == null) {
      TypeSketch sketch = TypeSketch.of(column.type(), its.stream().map(Cell::value).toList());
      draft =
          FieldDraft.optional(columnName, sketch.schema(name + "." + path, SchemaPurpose.STREAM));
      if (column.type() == Type.ANY || column.type() == Type.LIST || column.type() == Type.OBJECT) {
        draft = draft.with(FieldDraft.INFERRED, true);
      }
    }
    return draft.holding(columnName, column.description(), column.meaning());
  }

  /** The source's field with what steps changed inside it, if the column holds such objects. */
  private @Nullable FieldDraft revised(Column column, List<Cell> its, String path) {
    ColumnValues values = ColumnValues.of(column, its.stream().map(Cell::value).toList());
    boolean isNested = values.type() == Type.OBJECT || values.type() == Type.LIST;
    if (!isNested || (its.isEmpty() && column.contentsOrUnknown().revises() == null)) {
      return null;
    }
    for (Schema source :
        Stream.concat(sources.stream(), AvroTypes.writersOf(rows).stream()).toList()) {
      int position = AvroNames.columns(source).indexOf(values.origin());
      if (position >= 0) {
        FieldDraft field = FieldDraft.of(source.getFields().get(position));
        Schema changed = new NestedTypes(source).revise(field.type(), values, name + "." + path);
        return changed.equals(field.type())
            ? field
            : FieldDraft.of(field.column(), changed).holding(field.column(), field.doc(), null);
      }
    }
    return null;
  }

  /** The source's own field, widened to hold each of its versions, if the column is still that. */
  private @Nullable FieldDraft carried(Column column, List<Cell> its) {
    Set<Schema.Field> versions = new LinkedHashSet<>();
    boolean sometimesAbsent = its.size() < rows.size();
    if (column.carries() != null) {
      for (Schema source : sources) {
        int position = AvroNames.columns(source).indexOf(column.carries());
        sometimesAbsent |= position < 0;
        if (position >= 0) {
          versions.add(source.getFields().get(position));
        }
      }
    } else if (column.type() != Type.ANY) {
      return null;
    }
    for (Cell cell : its) {
      Schema.Field field = AvroFields.untouched(cell.row, cell.position);
      if (field != null) {
        versions.add(field);
      } else if (column.carries() == null) {
        return null;
      }
    }
    Optional<FieldDraft> widest =
        versions.stream().map(FieldDraft::of).reduce(SchemaDerivation::either);
    return (sometimesAbsent ? widest.map(FieldDraft::withDefault) : widest).orElse(null);
  }

  private static FieldDraft either(FieldDraft first, FieldDraft other) {
    return first.withType(
        new TypeWidening(true).widen(first.type(), other.type(), TypeWidening.Leeway.FOLLOW));
  }
}
