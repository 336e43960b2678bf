package io.refinery.connectors.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.connectors.ColumnValues;
import io.refinery.connectors.TargetRows;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.schemas.JsonSchemaNode;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The JSON Schema that a flow's rows call for. A column that no step wrote keeps what its source's
 * schema says of it. Any other is held only to the type that the flow gives it, and may be null.
 */
final class JsonDerivation {
  // Strict validators refuse keywords that they do not know, so the marks are comments.
  private static final String COMMENT = "$comment";
  private static final String DERIVED = "Made by Refinery";
  private static final String WRITTEN = "Written by a flow";

  /** Rules across properties are left behind, as steps may have broken them. */
  private static final List<String> KEPT =
      List.of("$schema", "$id", "title", "description", "definitions", "$defs");

  private JsonDerivation() {}

  static boolean isDerived(JsonSchemaNode schema) {
    return schema.json().path(COMMENT).asText().equals(DERIVED);
  }

  /** With an existing schema, the result still allows what that left to the flow. */
  static SchemaText derive(
      @Nullable JsonSchemaNode existing, @Nullable JsonSchemaNode source, TargetRows rows) {
    JsonNode from = source == null ? MissingNode.getInstance() : source.json();
    ObjectNode schema =
        JsonNodeFactory.instance
            .objectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", Objects.requireNonNullElse(rows.type(), rows.fullName()));
    for (String keyword : KEPT) {
      JsonNode holder =
          source == null || keyword.equals("title") || keyword.equals("description")
              ? from
              : source.root();
      if (holder.has(keyword)) {
        schema.set(keyword, holder.get(keyword));
      }
    }
    if (rows.description() != null) {
      schema.put("description", rows.description());
    }
    schema.put(COMMENT, DERIVED).put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    Set<String> required = new LinkedHashSet<>();
    List<ColumnValues> columns = ColumnValues.of(rows.rowSchema(), rows.rows());
    from.path("properties").properties().stream()
        .filter(property -> !isDropped(property.getKey(), columns, rows))
        .forEach(property -> properties.set(property.getKey(), property.getValue()));
    for (ColumnValues column : columns) {
      JsonNode carried = from.path("properties").get(column.origin());
      if (carried == null || column.isWritten()) {
        properties.set(column.name(), written(column.column().type()));
      } else {
        properties.set(column.name(), carried);
      }
    }
    for (JsonNode name : from.path("required")) {
      if (properties.has(name.asText()) && !isWritten(properties.get(name.asText()))) {
        required.add(name.asText());
      }
    }
    if (existing != null) {
      loosen(properties, required, existing.json());
    }
    if (!required.isEmpty()) {
      required.forEach(schema.putArray("required")::add);
    }
    if (from.path("additionalProperties").isBoolean()
        && !from.has("allOf")
        && !from.has("patternProperties")) {
      schema.set("additionalProperties", from.get("additionalProperties"));
    }
    return new SchemaText(
        SchemaType.JSON,
        schema.toString(),
        source == null ? List.of() : source.document().references());
  }

  /** A property that the rows merely lack, as their records did, is not dropped. */
  private static boolean isDropped(String name, List<ColumnValues> columns, TargetRows rows) {
    if (columns.stream().anyMatch(column -> column.name().equals(name))) {
      return false;
    }
    return rows.rowSchema().isClosed()
        || (rows.isEdit()
            && rows.rowSchema().extent() == RowSchema.Extent.SAMPLED
            && rows.rowSchema().find(name) == null)
        || rows.rows().stream()
            .anyMatch(
                row -> row.fields() != null && row.fields().shape().find(name) != Shape.ABSENT);
  }

  private static void loosen(ObjectNode properties, Set<String> required, JsonNode existing) {
    for (Map.Entry<String, JsonNode> property : existing.path("properties").properties()) {
      JsonNode now = properties.get(property.getKey());
      if (now == null || (isWritten(property.getValue()) && !isWritten(now))) {
        properties.set(property.getKey(), property.getValue());
      } else if (isWritten(now) && !now.equals(property.getValue())) {
        properties.set(property.getKey(), written(Type.ANY));
      }
    }
    required.retainAll(existing.path("required").valueStream().map(JsonNode::asText).toList());
  }

  private static boolean isWritten(JsonNode property) {
    return property.path(COMMENT).asText().equals(WRITTEN);
  }

  private static ObjectNode written(Type type) {
    ObjectNode property = JsonNodeFactory.instance.objectNode().put(COMMENT, WRITTEN);
    String name =
        switch (type) {
          case STRING, DATE, TIME, TIMESTAMP, BYTES -> "string";
          case BOOLEAN, INTEGER, OBJECT -> type.toString();
          case DECIMAL, DOUBLE -> "number";
          case LIST -> "array";
          case ANY -> null;
        };
    if (name != null) {
      property.putArray("type").add(name).add("null");
    }
    return property;
  }
}
