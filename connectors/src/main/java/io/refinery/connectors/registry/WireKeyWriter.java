package io.refinery.connectors.registry;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Target;
import io.refinery.schemas.SchemaType;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a target's keys in Confluent's wire format. Their schema is the subject's oldest, or else
 * the first key's, and never grows: a key with another id would land in another partition. One
 * writer serves one thread.
 */
public final class WireKeyWriter {
  private final SchemaRegistry registry;
  private final TargetSubject subject;
  private final Set<SchemaId> announced = new HashSet<>();
  private @Nullable Framing framing;

  public WireKeyWriter(SchemaRegistry registry, Target target, SchemaType type) {
    this.registry = registry;
    subject = new TargetSubject(target, type);
  }

  public Encoded write(Object key) {
    try {
      if (framing == null) {
        RegisteredSchema settled = settle(key);
        subject.requireOwnType(settled);
        framing = Framing.ofKeys(settled);
      }
      return framing.key(key);
    } catch (RegistryRefusal refusal) {
      return Framing.unfit(null, "the registry refuses the key's schema: " + refusal.reason());
    }
  }

  /**
   * Lists the schema of a key that passes through under the target's subject too, where some
   * readers look for it. Should that be refused, the key's id still names its schema.
   */
  public void announce(byte[] framedKey, @Nullable String sourceSubject) {
    SchemaId id = SchemaId.startOf(framedKey);
    if (id == null || announced.contains(id) || announced.size() >= Limits.SCHEMA_VERSIONS) {
      return;
    }
    try {
      registry.register(subject.keys(), registry.schema(id, sourceSubject));
    } catch (RegistryRefusal refusal) {
      // The record is as readable as it was on the source.
    }
    announced.add(id);
  }

  /** Whoever registers at the same moment, every writer ends up with the same, oldest version. */
  private RegisteredSchema settle(Object key) {
    RegisteredSchema oldest = registry.oldest(subject.keys());
    if (oldest != null) {
      return oldest;
    }
    RegisteredSchema own =
        registry.register(
            subject.keys(), KeySchemas.derive(subject.schemaType(), subject.topic() + "_key", key));
    return Objects.requireNonNullElse(registry.oldest(subject.keys()), own);
  }
}
