package io.refinery.connectors.registry;

import io.refinery.connectors.TargetRows;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.schemas.SchemaType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the schemas of a topic target are kept, and how they may change. */
record TargetSubject(Target target, SchemaType schemaType) {
  String topic() {
    return Objects.requireNonNull(target.topic());
  }

  /** The subject of the rows of one event type. */
  String values(@Nullable String type) {
    return switch (target.subjectStrategy()) {
      case TOPIC -> topic() + "-value";
      case RECORD -> recordName(type);
      case TOPIC_RECORD -> ownSubject(type);
    };
  }

  /** Also for a type that cannot share its topic's subject. Readers find its schema by the id. */
  String ownSubject(@Nullable String type) {
    return topic() + "-" + recordName(type);
  }

  String keys() {
    return topic() + "-key";
  }

  boolean ignoresColumns() {
    return target.onNewColumn() == Target.OnNewColumn.IGNORE;
  }

  /**
   * A change's row is not of its event's type. Debezium calls the one Envelope, the other Value.
   */
  @Nullable String typeOf(Row row) {
    String type = row.typeName();
    if (type == null || !(row.fields() instanceof ChangeEvent)) {
      return type;
    }
    return target.subjectStrategy() == Target.SubjectStrategy.TOPIC
        ? null
        : type.replaceFirst("Envelope$", "Value");
  }

  TargetRows rows(
      @Nullable String type,
      RowSchema rowSchema,
      List<Row> rows,
      boolean isEdit,
      boolean isOneOfSeveral) {
    return new TargetRows(
        topic() + "_value",
        target.description(),
        type,
        rowSchema,
        rows,
        target.onNewColumn() == Target.OnNewColumn.ADD,
        isEdit,
        isOneOfSeveral);
  }

  /** Refuses a subject that holds another type of schema. */
  void requireOwnType(RegisteredSchema registered) {
    if (registered.schema().type() != schemaType) {
      throw new RegistryRefusal(
          "it is %s, and the target writes %s"
              .formatted(registered.schema().type().title(), schemaType.title()));
    }
  }

  private String recordName(@Nullable String type) {
    return type != null && schemaType == SchemaType.JSON
        ? type
        : TargetRows.fullName(topic() + "_value", type);
  }
}
