package io.refinery.connectors.registry;

import io.refinery.connectors.avro.AvroWriter;
import io.refinery.connectors.avro.Derivation;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes a target's rows in Confluent's wire format, adding versions to its subject as far as
 * {@code on_new_column} lets it. It throws {@link RegistryAway} rather than blame a row for an
 * outage. One writer serves one thread.
 */
public final class WireWriter {
  /** Other threads and instances may be adding versions at the same moment. */
  private static final int ATTEMPTS = 3;

  private final SchemaRegistry registry;
  private final TargetSubject subject;
  private final RowSchema rowSchema;
  private final @Nullable RegisteredSchema frozen;
  private @Nullable Framing framing;

  /**
   * Calls nobody until the first row comes.
   *
   * @param frozen the schema settled at publish; without one, the subject's or the first row's
   */
  public WireWriter(
      SchemaRegistry registry,
      Target target,
      RowSchema rowSchema,
      @Nullable RegisteredSchema frozen) {
    this.registry = registry;
    subject = new TargetSubject(target);
    this.rowSchema = rowSchema;
    this.frozen = frozen;
  }

  public Encoded write(Row row) {
    Reject misfit = null;
    try {
      if (framing == null && frozen != null) {
        framing = new Framing(registry.confirm(subject.values(), frozen), subject.ignoresColumns());
      }
      if (framing == null) {
        return grow(row, derive(row));
      }
      Encoded encoded = framing.row(row);
      if (!(encoded instanceof Encoded.Unfit unfit)) {
        return encoded;
      }
      misfit = unfit.reject();
      Derivation wanted = derive(row);
      Schema wider = wanted.widen(framing.schema(), subject.addsColumns());
      Reject remaining = wider.equals(framing.schema()) ? misfit : trial(row, wider);
      return remaining == null ? grow(row, wanted) : new Encoded.Unfit(remaining);
    } catch (RegistryRefusal refusal) {
      String refused = "the registry refuses a schema that would hold it: " + refusal.reason();
      return misfit == null
          ? Framing.unfit(null, refused)
          : Framing.unfit(misfit.column(), misfit.reason() + ", and " + refused);
    }
  }

  private Derivation derive(Row row) {
    return new Derivation(subject.topic(), rowSchema, List.of(row), List.of());
  }

  /** Builds on the subject's newest version. A row that would still not fit adds none. */
  private Encoded grow(Row row, Derivation wanted) {
    SchemaRegistry.Latest latest = registry.latest(subject.values());
    for (int attempt = 1; ; attempt++) {
      Schema schema =
          latest == null
              ? wanted.schema(subject.target().description())
              : wanted.widen(latest.schema(), subject.addsColumns());
      Reject misfit = trial(row, schema);
      if (misfit != null) {
        return new Encoded.Unfit(misfit);
      }
      try {
        framing = new Framing(register(schema, latest), subject.ignoresColumns());
        return framing.row(row);
      } catch (RegistryRefusal refusal) {
        SchemaRegistry.Latest now = registry.latest(subject.values());
        if (attempt == ATTEMPTS || Objects.equals(now, latest)) {
          throw refusal;
        }
        latest = now;
      }
    }
  }

  private RegisteredSchema register(Schema schema, SchemaRegistry.@Nullable Latest latest) {
    if (latest != null && latest.schema().equals(schema)) {
      return latest.registered();
    } else if (latest != null && latest.version() >= Limits.SCHEMA_VERSIONS) {
      throw new RegistryRefusal(
          "the subject has reached the limit of " + Limits.SCHEMA_VERSIONS + " versions");
    }
    return registry.register(subject.values(), schema);
  }

  private @Nullable Reject trial(Row row, Schema schema) {
    return new AvroWriter(schema, subject.ignoresColumns()).write(row, new ByteSink(512));
  }
}
