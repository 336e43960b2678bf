package io.refinery.connectors.registry;

import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.TargetRows;
import io.refinery.connectors.protobuf.ProtoFile;
import io.refinery.connectors.protobuf.ProtoRevision;
import io.refinery.connectors.protobuf.ProtoType;
import io.refinery.connectors.protobuf.ProtoWriter;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.schemas.SchemaText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Protobuf file. A record says which of its messages it is, by indexes after the schema's id. */
public record ProtobufWireSchema(ProtoFile file) implements WireSchema {
  static Revised revise(@Nullable ProtoFile existing, TargetRows rows, List<WireSchema> sources) {
    ProtoRevision revision = new ProtoRevision(existing, rows, sourceOf(rows, sources));
    return new Revised(
        new ProtobufWireSchema(revision.file()), revision.objections(), revision.leftOut());
  }

  /** The newest version of the message that the rows were read as. */
  private static @Nullable ProtoType sourceOf(TargetRows rows, List<WireSchema> sources) {
    return Stream.concat(
            sources.stream()
                .map(
                    each ->
                        each instanceof ProtobufWireSchema source
                            ? source.file.named(rows.type())
                            : null),
            rows.rows().stream().map(row -> ProtoType.writerOf(row.fields())))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public SchemaText text() {
    return file.text();
  }

  @Override
  public Reading read(byte[] bytes, int from, JsonRowReader json) {
    return file.read(bytes, from);
  }

  @Override
  public @Nullable Object value(byte[] bytes, int from) {
    return file.value(bytes, from);
  }

  /** Any of its messages may be a record, so all that are no other's field are taken for one. */
  @Override
  public Map<String, RowSchema> types() {
    Map<String, RowSchema> types = new LinkedHashMap<>();
    file.outermost().forEach(message -> types.put(message.name(), message.rowSchema()));
    return types;
  }

  @Override
  public @Nullable RowEncoder encoder(@Nullable String type, WriteRules rules) {
    ProtoType message = messageFor(type);
    boolean isUnsettled =
        message != null
            && file.isDerived()
            && (!message.isDerived()
                || (type != null && !message.name().equals(TargetRows.fullName("", type))));
    return message == null || isUnsettled
        ? null
        : new ProtoWriter(message, rules.ignoresNewColumns(), rules.unknownFields());
  }

  @Override
  public boolean hasPlaceFor(TargetRows rows) {
    return ProtoRevision.hasPlaceFor(file, rows);
  }

  @Override
  public Revised revise(TargetRows rows, List<WireSchema> sources) {
    return revise(file, rows, sources);
  }

  @Override
  public List<String> listing(@Nullable String type) {
    ProtoType message = messageFor(type);
    return message == null ? List.of() : message.listing();
  }

  private @Nullable ProtoType messageFor(@Nullable String type) {
    return file.messageFor(type == null ? null : TargetRows.fullName("", type));
  }
}
