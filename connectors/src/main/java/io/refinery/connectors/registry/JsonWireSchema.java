package io.refinery.connectors.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.SchemaObjection;
import io.refinery.connectors.TargetRows;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.schemas.JsonSchemaNode;
import io.refinery.schemas.JsonSchemaValidator;
import io.refinery.schemas.SchemaText;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON Schema. Its title names the event type, or in a union the title of a record's branch. */
public final class JsonWireSchema implements WireSchema {
  private final JsonSchemaValidator validator;

  /** The type of one record, which is worked out only if it is asked for. */
  private final class Described implements RecordType {
    private final byte[] json;
    private @Nullable JsonSchemaNode node;

    Described(byte[] json) {
      this.json = json;
    }

    JsonSchemaNode node() {
      if (node == null) {
        JsonSchemaNode branch = isUnion() ? validator.alternativeOf(json) : null;
        node = (branch == null ? validator.root() : branch).resolved();
      }
      return node;
    }

    @Override
    public @Nullable String name() {
      return titleOf(node());
    }
  }

  JsonWireSchema(SchemaText text) {
    validator = new JsonSchemaValidator(text);
  }

  /** Whether a row was read from JSON that has a schema. */
  public static boolean describes(Row row) {
    return row.fields() != null && row.fields().type() instanceof Described;
  }

  static JsonWireSchema derive(
      @Nullable JsonWireSchema existing, TargetRows rows, List<WireSchema> sources) {
    JsonSchemaNode source =
        Stream.concat(
                sources.stream()
                    .flatMap(
                        each ->
                            each instanceof JsonWireSchema json ? json.branches() : Stream.empty())
                    .filter(node -> Objects.equals(titleOf(node), rows.type())),
                rows.rows().stream()
                    .flatMap(
                        row ->
                            Stream.ofNullable(
                                row.fields() != null
                                        && row.fields().type() instanceof Described type
                                    ? type.node()
                                    : null)))
            .findFirst()
            .orElse(null);
    SchemaText derived =
        JsonDerivation.derive(
            existing == null || rows.isEdit() ? null : existing.validator.root(), source, rows);
    return existing != null
            && existing.validator.root().json().equals(JsonSchemaNode.of(derived).json())
        ? existing
        : new JsonWireSchema(derived);
  }

  private static @Nullable String titleOf(JsonSchemaNode node) {
    return node.json().path("title").textValue();
  }

  private boolean isUnion() {
    return !validator.root().json().has("properties") && !validator.root().alternatives().isEmpty();
  }

  private Stream<JsonSchemaNode> branches() {
    return (isUnion() ? validator.root().alternatives().stream() : Stream.of(validator.root()))
        .map(JsonSchemaNode::resolved);
  }

  @Override
  public SchemaText text() {
    return validator.root().document();
  }

  @Override
  public Reading read(byte[] bytes, int from, JsonRowReader json) {
    byte[] record = Arrays.copyOfRange(bytes, from, bytes.length);
    return JsonRowReader.typed(json.read(record), new Described(record));
  }

  @Override
  public @Nullable Object value(byte[] bytes, int from) {
    return Json.parse(new String(bytes, from, bytes.length - from, UTF_8));
  }

  /** One without a title has the empty name. */
  @Override
  public Map<String, RowSchema> types() {
    Map<String, RowSchema> types = new LinkedHashMap<>();
    branches()
        .forEach(
            node ->
                types.put(
                    Objects.requireNonNullElse(titleOf(node), ""),
                    new RowSchema(
                        node.json()
                            .path("properties")
                            .propertyStream()
                            .map(
                                each -> new Column(each.getKey(), Type.ANY).carrying(each.getKey()))
                            .toList(),
                        RowSchema.Extent.SAMPLED)));
    return types;
  }

  @Override
  public @Nullable RowEncoder encoder(@Nullable String type, WriteRules rules) {
    return hasPlaceFor(type) ? new Validating(validator, new JsonRowWriter()) : null;
  }

  @Override
  public boolean hasPlaceFor(TargetRows rows) {
    return hasPlaceFor(rows.type());
  }

  private boolean hasPlaceFor(@Nullable String type) {
    return type == null
        || !JsonDerivation.isDerived(validator.root())
        || type.equals(titleOf(validator.root()));
  }

  /** Someone else's schema is a contract, and never changes. */
  @Override
  public Revised revise(TargetRows rows, List<WireSchema> sources) {
    if (JsonDerivation.isDerived(validator.root())) {
      return new Revised(derive(this, rows, sources), List.of(), List.of());
    }
    List<SchemaObjection> objections =
        validator
            .root()
            .json()
            .path("required")
            .valueStream()
            .map(JsonNode::asText)
            .filter(name -> rows.rowSchema().isClosed() && !rows.rowSchema().names().contains(name))
            .map(SchemaObjection::lacking)
            .toList();
    return new Revised(this, objections, List.of());
  }

  @Override
  public List<String> listing(@Nullable String type) {
    return types().values().stream().flatMap(each -> each.names().stream()).distinct().toList();
  }

  private record Validating(JsonSchemaValidator validator, JsonRowWriter rows)
      implements RowEncoder {
    private static final String BREAKS = "it breaks the target's JSON Schema: ";

    @Override
    public @Nullable Reject write(Row row, ByteSink out) {
      int start = out.size();
      rows.write(row, out);
      JsonSchemaValidator.Violation violation = validator.check(out.array(), start, out.size());
      return violation == null
          ? null
          : new Reject(Reject.TARGET, violation.field(), BREAKS + violation.reason());
    }

    @Override
    public @Nullable Failure writeValue(@Nullable Object value, ByteSink out) {
      int start = out.size();
      Json.write(value, out);
      JsonSchemaValidator.Violation violation = validator.check(out.array(), start, out.size());
      return violation == null ? null : new Failure(BREAKS + violation.reason());
    }
  }
}
