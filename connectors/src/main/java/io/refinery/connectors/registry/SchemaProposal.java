package io.refinery.connectors.registry;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.avro.Derivation;
import io.refinery.connectors.avro.Revision;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The schema that a target would get if its flow were accepted. Nothing is registered until {@link
 * #accept}, so a refused flow leaves no trace.
 */
public final class SchemaProposal {
  /** A verdict's notes are cut off not far beyond this. */
  private static final int LISTING_LENGTH = 600;

  private final SchemaRegistry registry;
  private final TargetSubject subject;
  private final SchemaRegistry.@Nullable Latest latest;
  private final List<Problem> notes = new ArrayList<>();
  private final @Nullable Schema schema;

  /**
   * Works out the schema, or throws a {@link Refusal}.
   *
   * @param rows what the flow makes of a sample of its source
   * @param sources the source's schemas, newest first
   */
  public SchemaProposal(
      SchemaRegistry registry,
      Target target,
      RowSchema rowSchema,
      List<Row> rows,
      List<Schema> sources) {
    this.registry = registry;
    subject = new TargetSubject(target);
    Derivation wanted = new Derivation(subject.topic(), rowSchema, rows, sources);
    try {
      latest = registry.latest(subject.values());
      if (latest != null) {
        schema = revise(latest.schema(), wanted, rowSchema);
      } else {
        schema =
            rows.isEmpty() && !rowSchema.isClosed() ? null : wanted.schema(target.description());
      }
    } catch (RegistryRefusal refusal) {
      throw refused(refusal);
    }
  }

  /** Refuses a new key that, in all of the sample, does not fit the schema that its subject has. */
  public static void checkKeys(SchemaRegistry registry, Target target, List<Object> keys) {
    String subject = new TargetSubject(target).keys();
    Span at = target.node().nearest("key").span();
    String fix = "change the key, or write to another topic";
    try {
      RegisteredSchema existing = keys.isEmpty() ? null : registry.oldest(subject);
      if (existing != null) {
        Framing framing = new Framing(existing, false);
        if (keys.stream().noneMatch(key -> framing.key(key) instanceof Encoded.Framed)) {
          String why = ((Encoded.Unfit) framing.key(keys.get(0))).reject().reason();
          throw new Refusal(at, incompatibility(subject, why), fix);
        }
      }
    } catch (RegistryRefusal refusal) {
      throw new Refusal(at, incompatibility(subject, refusal.reason()), fix);
    }
  }

  /** Registers the schema. There is none while nothing is known of the source's records. */
  public @Nullable RegisteredSchema accept() {
    if (schema == null) {
      note("nothing is known of the source yet, so the first row settles the schema of " + name());
      return null;
    }
    try {
      RegisteredSchema registered =
          latest != null && isUnchanged(latest.schema(), schema)
              ? latest.registered()
              : registry.register(subject.values(), schema);
      note(name() + " is written with schema " + registered.id() + ": " + listing(schema));
      return registered;
    } catch (RegistryRefusal refusal) {
      throw refused(refusal);
    }
  }

  /** What the user is told, the schema included once it is accepted. */
  public List<Problem> notes() {
    return List.copyOf(notes);
  }

  private Schema revise(Schema existing, Derivation wanted, RowSchema rowSchema) {
    Revision revision = Revision.of(existing, wanted, subject.addsColumns());
    List<Problem> problems = new ArrayList<>();
    for (Revision.Objection objection : revision.objections()) {
      problems.add(incompatible(objection.message(), objection.fix()));
    }
    if (!revision.leftOut().isEmpty()) {
      String lacking =
          "has no field for "
              + revision.leftOut().stream().map(Values::quote).collect(Collectors.joining(", "));
      if (subject.ignoresColumns()) {
        note(name() + " " + lacking + ", which on_new_column leaves out");
      } else if (rowSchema.isClosed()) {
        problems.add(
            incompatible(
                "it " + lacking + ", so rows would be rejected",
                "drop the column, or set on_new_column to add or ignore"));
      } else {
        note(name() + " " + lacking + ", so on_new_column rejects the rows that have it");
      }
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    } else if (!isUnchanged(existing, revision.schema())) {
      registry.requireCompatible(subject.values(), revision.schema());
    }
    return revision.schema();
  }

  /** Equality leaves docs out. A new description is worth a version only in Refinery's own. */
  private static boolean isUnchanged(Schema existing, Schema proposed) {
    return Derivation.isDerived(existing)
        ? existing.toString().equals(proposed.toString())
        : existing.equals(proposed);
  }

  /** The fields and their types, in a line. */
  public static String listing(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD) {
      return AvroTypes.describe(schema);
    }
    StringJoiner shown = new StringJoiner("; ");
    for (Schema.Field field : schema.getFields()) {
      if (shown.length() > LISTING_LENGTH) {
        return shown + "; and " + (schema.getFields().size() - field.pos()) + " more";
      }
      shown.add(field.name() + " " + AvroTypes.describe(field.schema()));
    }
    return shown.toString();
  }

  private Refusal refused(RegistryRefusal refusal) {
    return new Refusal(
        List.of(
            incompatible(
                refusal.reason(),
                "keep the columns' types, write to another topic, or change the subject's"
                    + " compatibility level")));
  }

  private Problem incompatible(String why, String fix) {
    return new Problem(span(), incompatibility(subject.values(), why), fix);
  }

  private static String incompatibility(String subject, String why) {
    return "the flow is incompatible with the schema " + Values.quote(subject) + ": " + why;
  }

  private void note(String message) {
    notes.add(new Problem(span(), message, null));
  }

  private String name() {
    return Values.quote(subject.values());
  }

  private Span span() {
    return subject.target().node().nearest("topic").span();
  }
}
