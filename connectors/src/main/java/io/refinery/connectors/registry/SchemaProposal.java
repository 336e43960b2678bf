package io.refinery.connectors.registry;

import io.refinery.connectors.TargetRows;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import io.refinery.schemas.InvalidSchemaException;
import io.refinery.schemas.SchemaType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.avro.AvroRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * The schemas that a target would get if its flow were accepted. Nothing is registered until {@link
 * #accept}, so a refused flow leaves no trace.
 */
public final class SchemaProposal {
  /** A verdict's notes are cut off not far beyond this. */
  private static final int LISTING_LENGTH = 600;

  /** One subject's, with the last of the event types that have shaped it. */
  private record Draft(
      SchemaRegistry.@Nullable Latest latest, @Nullable WireSchema schema, @Nullable String type) {
    boolean isUnchanged() {
      return latest != null
          && schema != null
          && latest.schema().equals(schema)
          && latest.schema().text().text().equals(schema.text().text());
    }
  }

  private final SchemaRegistry registry;
  private final TargetSubject subject;
  private final List<WireSchema> sources;
  private final List<Problem> notes = new ArrayList<>();
  private final Map<String, Draft> drafts = new LinkedHashMap<>();

  /**
   * Works out the schemas, or throws a {@link Refusal}.
   *
   * @param rows what the flow makes of a sample of its source
   * @param sources the source's schemas, newest first
   */
  public SchemaProposal(
      SchemaRegistry registry,
      Target target,
      SchemaType type,
      RowSchema rowSchema,
      List<Row> rows,
      List<WireSchema> sources) {
    this.registry = registry;
    this.sources = sources;
    subject = new TargetSubject(target, type);
    new EventGroups(subject, rowSchema, rows, sources).all().forEach(this::propose);
    drafts.forEach(
        (name, draft) -> {
          if (draft.latest != null && draft.schema != null && !draft.isUnchanged()) {
            refusing(
                name, () -> registry.requireCompatible(name, Objects.requireNonNull(draft.schema)));
          }
        });
  }

  /** Refuses a new key that, in all of the sample, does not fit the schema that its subject has. */
  public static void checkKeys(
      SchemaRegistry registry, Target target, SchemaType type, List<Object> keys) {
    TargetSubject subject = new TargetSubject(target, type);
    Span at = target.node().nearest("key").span();
    String fix = "change the key, or write to another topic";
    try {
      RegisteredSchema existing = keys.isEmpty() ? null : registry.oldest(subject.keys());
      if (existing != null) {
        subject.requireOwnType(existing);
        Framing framing = Framing.ofKeys(existing);
        if (keys.stream().noneMatch(key -> framing.key(key) instanceof Encoded.Framed)) {
          String why = ((Encoded.Unfit) framing.key(keys.get(0))).reject().reason();
          throw new Refusal(at, incompatibility(subject.keys(), why), fix);
        }
      }
    } catch (RegistryRefusal refusal) {
      throw new Refusal(at, incompatibility(subject.keys(), refusal.reason()), fix);
    }
  }

  /** Registers the schemas, and gives that of the topic's own subject, if it could be settled. */
  public @Nullable RegisteredSchema accept() {
    Map<String, RegisteredSchema> registered = new HashMap<>();
    drafts.forEach((name, draft) -> refusing(name, () -> accept(name, draft, registered)));
    return registered.get(subject.topic() + "-value");
  }

  private void accept(String name, Draft draft, Map<String, RegisteredSchema> all) {
    if (draft.schema == null) {
      note(
          "nothing is known of the source yet, so the first row settles the schema of "
              + Values.quote(name));
      return;
    }
    RegisteredSchema registered =
        draft.latest != null && draft.isUnchanged()
            ? draft.latest.registered()
            : registry.register(name, draft.schema);
    note(
        Values.quote(name)
            + " is written with schema "
            + registered.id()
            + ": "
            + listing(draft.schema, draft.type));
    all.put(name, registered);
  }

  /** What the user is told, the schemas included once they are accepted. */
  public List<Problem> notes() {
    return List.copyOf(notes);
  }

  private void propose(TargetRows rows) {
    String usual = subject.values(rows.type());
    refusing(
        usual,
        () -> {
          WireSchema existing = draftOf(usual).schema;
          String name =
              existing == null || existing.hasPlaceFor(rows)
                  ? usual
                  : subject.ownSubject(rows.type());
          Draft draft = draftOf(name);
          drafts.put(
              name, new Draft(draft.latest, schemaFor(name, draft.schema, rows), rows.type()));
        });
  }

  private Draft draftOf(String name) {
    Draft known = drafts.get(name);
    SchemaRegistry.Latest latest = known == null ? registry.latest(name) : null;
    if (latest != null) {
      subject.requireOwnType(latest.registered());
    }
    return known != null ? known : new Draft(latest, latest == null ? null : latest.schema(), null);
  }

  private @Nullable WireSchema schemaFor(
      String name, @Nullable WireSchema existing, TargetRows rows) {
    if (existing == null) {
      return rows.rows().isEmpty() && !rows.rowSchema().isClosed()
          ? null
          : WireSchema.derive(subject.schemaType(), rows, sources);
    }
    WireSchema.Revised revised = existing.revise(rows, sources);
    List<Problem> problems = new ArrayList<>();
    revised
        .objections()
        .forEach(each -> problems.add(incompatible(name, each.message(), each.fix())));
    if (!revised.leftOut().isEmpty()) {
      String lacking =
          "has no field for "
              + revised.leftOut().stream().map(Values::quote).collect(Collectors.joining(", "));
      if (subject.ignoresColumns()) {
        note(Values.quote(name) + " " + lacking + ", which on_new_column leaves out");
      } else if (rows.rowSchema().isClosed()) {
        problems.add(
            incompatible(
                name,
                "it " + lacking + ", so rows would be rejected",
                "drop the column, or set on_new_column to add or ignore"));
      } else {
        note(
            Values.quote(name)
                + " "
                + lacking
                + ", so on_new_column rejects the rows that have it");
      }
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return revised.schema();
  }

  /** The fields and their types, in a line. */
  public static String listing(WireSchema schema, @Nullable String type) {
    List<String> fields = schema.listing(type);
    StringJoiner shown = new StringJoiner("; ");
    for (int i = 0; i < fields.size(); i++) {
      if (shown.length() > LISTING_LENGTH) {
        return shown + "; and " + (fields.size() - i) + " more";
      }
      shown.add(fields.get(i));
    }
    return shown.toString();
  }

  private void refusing(String name, Runnable work) {
    try {
      work.run();
    } catch (RegistryRefusal | InvalidSchemaException | AvroRuntimeException refusal) {
      throw new Refusal(
          List.of(
              incompatible(
                  name,
                  String.valueOf(refusal.getMessage()),
                  "keep the columns' types, write to another topic, or change the subject's compatibility level")));
    }
  }

  private Problem incompatible(String name, String why, String fix) {
    return new Problem(span(), incompatibility(name, why), fix);
  }

  private static String incompatibility(String subject, String why) {
    return "the flow is incompatible with the schema " + Values.quote(subject) + ": " + why;
  }

  private void note(String message) {
    notes.add(new Problem(span(), message, null));
  }

  private Span span() {
    return subject.target().node().nearest("topic").span();
  }
}
