package io.refinery.stream.version;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.protobuf.UnknownFields;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One topic that a version writes. A target with {@code topic_from} has several.
 *
 * @param place of the target in the flow, from 0
 * @param definition the target, as if this were its only topic
 * @param sources those whose rows can reach it
 * @param schema if it could be settled when the version was accepted
 */
public record StreamTarget(
    int place,
    Target definition,
    List<StreamSource> sources,
    @Nullable FrozenSchema schema,
    UnknownFields unknownFields) {

  public StreamTarget(
      int place, Target definition, List<StreamSource> sources, @Nullable FrozenSchema schema) {
    this(place, definition, sources, schema, UnknownFields.NONE);
  }

  /** The target as one that gets these of the Protobuf fields which no schema declares. */
  public StreamTarget keeping(UnknownFields kept) {
    return new StreamTarget(place, definition, sources, schema, kept);
  }

  public String topic() {
    return requireNonNull(definition.topic(), "a stream's targets are topics");
  }

  /** Its source's by default, but JSON once steps have made other columns of a line of text. */
  public Format format() {
    Format inherited = sources.get(0).format();
    boolean isMoreThanText =
        inherited == Format.TEXT && (schema == null || schema.getColumns().isEmpty());
    return requireNonNullElse(definition.format(), isMoreThanText ? Format.JSON : inherited);
  }

  /** That of its new keys; or else that of the keys which it keeps, and a registry's if any is. */
  public KeyFormat keyFormat() {
    return definition.key() != null
        ? definition.keyFormat()
        : sources.stream()
            .map(source -> source.definition().keyFormat())
            .filter(format -> format != KeyFormat.STRING && format != KeyFormat.JSON)
            .findFirst()
            .orElse(sources.get(0).definition().keyFormat());
  }
}
