package io.refinery.connectors.registry;

import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.TargetRows;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.schemas.InvalidSchemaException;
import io.refinery.schemas.SchemaType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.avro.AvroRuntimeException;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one event type, adding versions as far as {@code on_new_column} lets it. */
final class SubjectWriter {
  /** Other threads and instances may be adding versions at the same moment. */
  private static final int ATTEMPTS = 3;

  private static final long LOOK_AGAIN_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LOOK_AFTER_OUTAGE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final SchemaRegistry registry;
  private final TargetSubject subject;
  private final @Nullable String type;
  private final RowSchema rowSchema;
  private final @Nullable RegisteredSchema frozen;
  private final WriteRules rules;
  private String name;
  private @Nullable Framing framing;
  private long nextLook = System.nanoTime();

  SubjectWriter(
      SchemaRegistry registry,
      TargetSubject subject,
      @Nullable String type,
      RowSchema rowSchema,
      @Nullable RegisteredSchema frozen,
      WriteRules rules) {
    this.registry = registry;
    this.subject = subject;
    this.type = type;
    this.rowSchema = rowSchema;
    this.frozen = frozen;
    this.rules = rules;
    name = subject.values(type);
  }

  Encoded write(Row row) {
    Reject misfit = null;
    try {
      if (framing == null && frozen != null) {
        framing = Framing.of(registry.confirm(name, frozen), type, rules);
      }
      if (framing == null) {
        return grow(row);
      }
      Encoded encoded = framing.row(row);
      if (!(encoded instanceof Encoded.Unfit unfit)) {
        return encoded;
      }
      misfit = unfit.reject();
      WireSchema wider = framing.schema().revise(wanted(row), List.of()).schema();
      Reject remaining = wider.equals(framing.schema()) ? misfit : trial(row, wider);
      return remaining == null ? grow(row) : withNewestContract(row, new Encoded.Unfit(remaining));
    } catch (RegistryRefusal refusal) {
      return unfit(misfit, "the registry refuses a schema that would hold it: " + refusal.reason());
    } catch (InvalidSchemaException | AvroRuntimeException invalid) {
      return unfit(
          misfit, "no schema can hold it beside the target's other rows: " + invalid.getMessage());
    }
  }

  private static Encoded unfit(@Nullable Reject misfit, String why) {
    return misfit == null
        ? Framing.unfit(null, why)
        : Framing.unfit(misfit.column(), misfit.reason() + ", and " + why);
  }

  /** Its owner may since have mended a JSON Schema, so that the rejects can be replayed. */
  private Encoded withNewestContract(Row row, Encoded unfit) {
    if (subject.schemaType() != SchemaType.JSON || System.nanoTime() - nextLook < 0) {
      return unfit;
    }
    try {
      nextLook = System.nanoTime() + LOOK_AGAIN_NANOS;
      return grow(row);
    } catch (UnavailableException away) {
      nextLook = System.nanoTime() + LOOK_AFTER_OUTAGE_NANOS;
      return unfit;
    }
  }

  /** What the flow says of columns that only other types have is no part of this one. */
  private TargetRows wanted(Row row) {
    RowSchema own =
        type == null
            ? rowSchema
            : rowSchema.without(column -> row.shape().find(column.name()) == Shape.ABSENT);
    return subject.rows(type, own, List.of(row), false, false);
  }

  /** Builds on the subject's newest version. A row that would still not fit adds none. */
  private Encoded grow(Row row) {
    TargetRows wanted = wanted(row);
    SchemaRegistry.Latest latest = registry.latest(name);
    for (int attempt = 1; ; attempt++) {
      if (latest != null) {
        subject.requireOwnType(latest.registered());
      }
      if (latest != null
          && !latest.schema().hasPlaceFor(wanted)
          && !name.equals(subject.ownSubject(type))) {
        name = subject.ownSubject(type);
        return grow(row);
      }
      WireSchema schema =
          latest == null
              ? WireSchema.derive(subject.schemaType(), wanted, List.of())
              : fitting(latest.schema(), row, wanted);
      Reject misfit = trial(row, schema);
      if (misfit != null) {
        // The next row that does not fit need not ask the registry again.
        framing =
            framing != null || latest == null
                ? framing
                : Framing.of(latest.registered(), type, rules);
        return new Encoded.Unfit(misfit);
      }
      try {
        framing = Objects.requireNonNull(Framing.of(register(schema, latest), type, rules));
        return framing.row(row);
      } catch (RegistryRefusal refusal) {
        SchemaRegistry.Latest now = registry.latest(name);
        if (attempt == ATTEMPTS || versionOf(now) == versionOf(latest)) {
          throw refusal;
        }
        latest = now;
      }
    }
  }

  private WireSchema fitting(WireSchema latest, Row row, TargetRows wanted) {
    return trial(row, latest) == null ? latest : latest.revise(wanted, List.of()).schema();
  }

  private static int versionOf(SchemaRegistry.@Nullable Latest latest) {
    return latest == null ? 0 : latest.version();
  }

  private RegisteredSchema register(WireSchema schema, SchemaRegistry.@Nullable Latest latest) {
    if (latest != null && latest.schema().equals(schema)) {
      return latest.registered();
    } else if (versionOf(latest) >= Limits.SCHEMA_VERSIONS) {
      throw new RegistryRefusal(
          "the subject has reached the limit of " + Limits.SCHEMA_VERSIONS + " versions");
    }
    return registry.register(name, schema);
  }

  private @Nullable Reject trial(Row row, WireSchema schema) {
    RowEncoder encoder = schema.encoder(type, rules);
    return encoder == null
        ? new Reject(Reject.TARGET, null, "the target's schema has no place for the type " + type)
        : encoder.write(row, new ByteSink(512));
  }
}
