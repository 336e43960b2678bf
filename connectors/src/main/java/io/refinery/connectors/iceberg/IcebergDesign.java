package io.refinery.connectors.iceberg;

import io.refinery.connectors.table.SqlType;
import io.refinery.connectors.table.TableTarget;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.PartitionTerm;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** How a flow's columns meet a table's: what is refused, and what has to be made. */
record IcebergDesign(IcebergCatalog catalog, TableTarget target, RowSchema rowSchema) {

  /** Refuses a target that cannot be written. The table may be missing. */
  void check(@Nullable Table table) {
    List<String> problems = new ArrayList<>();
    if (target.mode() == Mode.UPDATE) {
      problems.add("Iceberg cannot tell whether a key is there; use mode: upsert");
    } else if (target.mode() == Mode.INSERT && !target.keys().isEmpty()) {
      problems.add("Iceberg cannot tell whether a key is taken; use mode: upsert, or remove keys");
    } else if (table == null || target.mode() == Mode.RECREATE) {
      catalog.checkNew(target.table());
    } else {
      checkColumns(table.schema(), problems);
      checkKeys(table.schema(), problems);
      if (target.mode() == Mode.UPSERT && TableUtil.formatVersion(table) < 2) {
        problems.add(
            "it is of format version 1, which has no deletes; set its format-version to 2");
      }
    }
    refuse(problems);
  }

  /**
   * Asked before a flow starts. Once it runs, it follows the table's partitioning as that changes.
   */
  void checkPartitions(@Nullable Table table) {
    if (table == null || target.mode() == Mode.RECREATE) {
      // A column of unknown type may turn out to suit its transform.
      for (String term : target.partitionBy()) {
        Column column = rowSchema.find(PartitionTerm.parse(term).column());
        if (column != null && column.type() != Type.ANY) {
          TypeSurvey alone =
              TypeSurvey.ofRows(new RowSchema(List.of(column), RowSchema.Extent.NAMED), true);
          spec(List.of(term), new Schema(alone.newFields(StructType.of(), each -> true, ids())));
        }
      }
    } else if (!target.partitionBy().isEmpty()) {
      List<String> own = Partitioning.written(table.spec());
      if (!Set.copyOf(own)
          .equals(Set.copyOf(Partitioning.written(spec(target.partitionBy(), table.schema()))))) {
        refuse(
            List.of(
                "it is %s; remove partition_by, or change the table's partitioning first"
                    .formatted(own.isEmpty() ? "not partitioned" : "partitioned by " + own)));
      }
    }
  }

  /** Starts a table for the surveyed rows, or gives null if they have no columns. */
  @Nullable Transaction create(TypeSurvey survey, boolean replaces) {
    Shape keys = Shape.of(target.keys());
    Shape needed =
        keys.with(
            target.partitionBy().stream().map(term -> PartitionTerm.parse(term).column()).toList());
    Predicate<TypeSurvey> wanted =
        column ->
            column.isSettled()
                || target.onNewColumn() != OnNewColumn.ADD
                || needed.find(column.name()) != Shape.ABSENT;
    List<NestedField> fields =
        survey.newFields(StructType.of(), wanted, ids()).stream()
            .limit(Limits.TABLE_COLUMNS)
            .map(field -> keys.find(field.name()) == Shape.ABSENT ? field : field.asRequired())
            .toList();
    if (fields.isEmpty()) {
      return null;
    }
    List<String> problems = new ArrayList<>();
    checkKeys(new Schema(fields), problems);
    refuse(problems);
    Schema schema = new Schema(fields, keyIds(new Schema(fields)));
    PartitionSpec spec = spec(target.partitionBy(), schema);
    Catalog.TableBuilder table =
        catalog
            .build(target.table(), schema)
            .withPartitionSpec(spec)
            // A stream leaves a metadata file at each commit.
            .withProperty(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
    if (target.description() != null) {
      table = table.withProperty("comment", target.description());
    }
    return replaces ? table.replaceTransaction() : table.createTransaction();
  }

  /** Adds the columns and nested fields that the table lacks, and gives their paths. */
  List<String> extend(Transaction transaction, TypeSurvey survey) {
    Schema schema = transaction.table().schema();
    List<Addition> additions = new ArrayList<>();
    if (target.onNewColumn() == OnNewColumn.ADD) {
      findAdditions(schema, null, schema.asStruct(), survey, additions);
    }
    int room = Math.max(0, Limits.TABLE_COLUMNS - schema.columns().size());
    Set<String> partitions =
        transaction.table().spec().fields().stream()
            .map(PartitionField::name)
            .collect(Collectors.toSet());
    int nested = TypeUtil.indexById(schema.asStruct()).size() - schema.columns().size();
    additions.removeIf(
        each ->
            each.parent == null
                ? partitions.contains(each.field.name())
                : nested >= Limits.TABLE_COLUMNS);
    List<Addition> made = additions.stream().limit(room).toList();
    if (!made.isEmpty()) {
      UpdateSchema update = transaction.updateSchema();
      made.forEach(
          each ->
              update.addColumn(
                  each.parent, each.field.name(), each.field.type(), each.field.doc()));
      update.commit();
    }
    return made.stream()
        .map(each -> (each.parent == null ? "" : each.parent + ".") + each.field.name())
        .toList();
  }

  private record Addition(@Nullable String parent, NestedField field) {}

  private static void findAdditions(
      Schema schema,
      @Nullable String path,
      StructType struct,
      TypeSurvey survey,
      List<Addition> found) {
    List<NestedField> lacking = survey.newFields(struct, TypeSurvey::isSettled, ids());
    if (path == null || !survey.hasKeysForData(lacking.size())) {
      lacking.forEach(field -> found.add(new Addition(path, field)));
    }
    Shape names = RecordBinder.shapeOf(struct);
    for (TypeSurvey member : survey.members()) {
      int position = names.find(member.name());
      if (position != Shape.ABSENT) {
        NestedField field = struct.fields().get(position);
        TypeSurvey inside = member;
        while (field.type().isListType()) {
          field = field.type().asListType().fields().get(0);
          inside = inside.items();
        }
        if (field.type().isStructType()) {
          findAdditions(
              schema,
              schema.findColumnName(field.fieldId()),
              field.type().asStructType(),
              inside,
              found);
        }
      }
    }
  }

  /** The ids of the key columns, which the schema has. */
  Set<Integer> keyIds(Schema schema) {
    Shape names = RecordBinder.shapeOf(schema.asStruct());
    return target.keys().stream()
        .map(key -> schema.columns().get(names.find(key)).fieldId())
        .collect(Collectors.toSet());
  }

  private void checkColumns(Schema schema, List<String> problems) {
    Shape names = RecordBinder.shapeOf(schema.asStruct());
    for (Column column : rowSchema.columns()) {
      int position = names.find(column.name());
      org.apache.iceberg.types.Type own =
          position == Shape.ABSENT ? null : schema.columns().get(position).type();
      Type type = own == null ? null : IcebergValues.typeOf(own);
      if (own != null && (type == null || !SqlType.canHold(type, column.type()))) {
        problems.add(
            "its column %s is %s, which cannot hold %s; convert it"
                .formatted(
                    Values.quote(column.name()),
                    IcebergValues.describe(own),
                    Values.describe(column.type())));
      } else if (own == null && target.onNewColumn() == OnNewColumn.REJECT) {
        problems.add(
            "it has no column %s; drop it, or set on_new_column to add or ignore"
                .formatted(Values.quote(column.name())));
      }
    }
    if (!rowSchema.isClosed() || rowSchema.columns().isEmpty()) {
      return;
    }
    List<NestedField> lacking =
        schema.columns().stream().filter(own -> rowSchema.find(own.name()) == null).toList();
    if (lacking.size() == schema.columns().size()) {
      problems.add("none of its columns is in the flow; rename the flow's, or use mode: recreate");
      return;
    }
    for (NestedField own : lacking) {
      if (own.isRequired() && own.writeDefault() == null) {
        problems.add(
            "its column %s needs a value, and the flow has no such column; add or rename one"
                .formatted(Values.quote(own.name())));
      } else if (target.mode() == Mode.UPSERT) {
        problems.add(
            "an upsert replaces whole rows, and would empty its column %s; add that to the flow, with null if you mean it"
                .formatted(Values.quote(own.name())));
      }
    }
  }

  private void checkKeys(Schema schema, List<String> problems) {
    Shape names = RecordBinder.shapeOf(schema.asStruct());
    for (String key : target.keys()) {
      if (names.find(key) == Shape.ABSENT) {
        problems.add("it has no column " + Values.quote(key) + " to be a key");
        continue;
      }
      org.apache.iceberg.types.Type type = schema.columns().get(names.find(key)).type();
      if (!type.isPrimitiveType() || IcebergValues.typeOf(type) == Type.DOUBLE) {
        problems.add(
            "its column %s is %s, which Iceberg takes for no key; convert it"
                .formatted(Values.quote(key), IcebergValues.describe(type)));
      }
    }
  }

  private PartitionSpec spec(List<String> partitionBy, Schema schema) {
    try {
      return Partitioning.specOf(partitionBy, schema);
    } catch (ValidationException | IllegalArgumentException unfit) {
      throw catalog.refusal(
          target.table(),
          "it cannot be partitioned by %s (%s); convert the column, or change partition_by"
              .formatted(partitionBy, unfit.getMessage()));
    }
  }

  /** Iceberg numbers new fields afresh; until then they only have to differ. */
  private static IntSupplier ids() {
    return new AtomicInteger()::incrementAndGet;
  }

  private void refuse(List<String> problems) {
    if (!problems.isEmpty()) {
      throw catalog.refusal(target.table(), problems);
    }
  }
}
