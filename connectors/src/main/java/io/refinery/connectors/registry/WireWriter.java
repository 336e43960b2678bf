package io.refinery.connectors.registry;

import io.refinery.connectors.protobuf.UnknownFields;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.schemas.SchemaType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a target's rows in Confluent's wire format, each as its own event type. It throws {@link
 * UnavailableException} rather than blame a row for an outage. One writer serves one thread.
 */
public final class WireWriter {
  private final Map<Optional<String>, SubjectWriter> writers = new HashMap<>();
  private final Function<@Nullable String, SubjectWriter> newWriter;
  private final TargetSubject subject;
  private @Nullable String lastType;
  private @Nullable SubjectWriter last;

  /**
   * Calls nobody until the first row comes.
   *
   * @param frozen the schema settled at publish; without one, the subject's or the first row's
   */
  public WireWriter(
      SchemaRegistry registry,
      Target target,
      SchemaType type,
      RowSchema rowSchema,
      @Nullable RegisteredSchema frozen,
      UnknownFields unknownFields) {
    TargetSubject own = new TargetSubject(target, type);
    subject = own;
    WriteRules rules = new WriteRules(own.ignoresColumns(), unknownFields);
    newWriter = name -> new SubjectWriter(registry, own, name, rowSchema, frozen, rules);
  }

  public Encoded write(Row row) {
    String type = subject.typeOf(row);
    if (last == null || !Objects.equals(type, lastType)) {
      if (writers.size() >= Limits.SCHEMA_VERSIONS
          && !writers.containsKey(Optional.ofNullable(type))) {
        return Framing.unfit(
            null, "the target has reached the limit of " + Limits.SCHEMA_VERSIONS + " event types");
      }
      last = writers.computeIfAbsent(Optional.ofNullable(type), first -> newWriter.apply(type));
      lastType = type;
    }
    return last.write(row);
  }
}
