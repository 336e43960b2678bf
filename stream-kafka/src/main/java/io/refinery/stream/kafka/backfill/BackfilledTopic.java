package io.refinery.stream.kafka.backfill;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.connectors.registry.SchemaProposal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.engine.plan.Compaction;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.schemas.SchemaType;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.format.TargetWriter;
import io.refinery.stream.format.TopicFormats;
import io.refinery.stream.kafka.TargetTopics;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import io.refinery.stream.version.Subscription;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** One topic that a run writes, in the formats and under the rules of a published flow's. */
final class BackfilledTopic {
  /** How many records without a value are passed, in the look for one that shows the format. */
  private static final int MOST_TOMBSTONES = 1_000_000;

  private final Cluster cluster;
  private final @Nullable SchemaRegistry registry;
  private final Source source;
  private final Target target;
  private final int place;
  private final RowSchema rowSchema;
  private final Consumer<Problem> notes;
  private final Format format;
  private final ByteSink bytes = new ByteSink(1024);
  private @Nullable Ready ready;

  private record Ready(TargetWriter writer, TopicConstraints constraints, long retention) {}

  /** Throws a {@link Refusal} if the topic cannot take the target's rows. */
  BackfilledTopic(
      Cluster cluster,
      @Nullable SchemaRegistry registry,
      Flow flow,
      Plan plan,
      int place,
      String name,
      Consumer<Problem> notes) {
    this.cluster = cluster;
    this.registry = registry;
    this.place = place;
    this.notes = notes;
    source = flow.source(0);
    target = flow.targets().get(place).through(name);
    rowSchema = plan.rowSchema(place);
    if (Topics.isInternal(name)) {
      throw refusal("this topic is one of Refinery's or Kafka's own", "write to another");
    } else if (target.filtered() == Target.Filtered.DELETE
        || flow.sources().values().stream().anyMatch(Source::readsChanges)) {
      throw refusal(
          "a run adds records to a topic, and this flow also deletes keys", "publish the flow");
    }
    Topic topic = cluster.find(name);
    if (topic != null && topic.hasPolicy(TopicConfig.CLEANUP_POLICY_COMPACT)) {
      String objection = plan.compactionOf(place).objectionTo(name);
      if (target.key() == null) {
        throw refusal("this topic is compacted, so its records need keys", "give the target a key");
      } else if (objection != null) {
        throw refusal(objection, Compaction.remedy());
      }
    }
    format = target.format() == null ? formatOf(topic) : target.format();
    boolean isFramed =
        format == Format.AVRO
            || format == Format.PROTOBUF
            || target.namesSubjects()
            || (target.key() != null && keyType() != null && keyType() != SchemaType.JSON);
    if (registry == null && isFramed) {
      throw refusal("this target needs a schema registry", "name it with --registry");
    } else if (!isFramed
        && !EnumSet.of(Format.JSON, Format.JSONL, Format.CSV, Format.TSV, Format.TEXT)
            .contains(format)) {
      throw refusal("this is a format of files, not of topics", "choose one such as json or avro");
    }
  }

  String name() {
    return requireNonNull(target.topic());
  }

  /** That of the topic's subject; or else that which a published flow would inherit; or JSON. */
  private Format formatOf(@Nullable Topic topic) {
    SchemaRegistry.Latest latest = registry == null ? null : registry.latest(name() + "-value");
    if (latest != null) {
      return Format.valueOf(latest.schema().type().name());
    }
    Format inherited = source.isStream() ? source.options().format() : null;
    if (inherited != null && inherited != Format.TEXT) {
      return inherited;
    } else if (topic != null && startsWithSchemaId(topic)) {
      throw refusal(
          "this topic's records have schemas, and the run would add bare JSON",
          "name their registry with --registry, or give the target a format");
    }
    return Format.JSON;
  }

  private boolean startsWithSchemaId(Topic topic) {
    List<byte[]> first = new ArrayList<>();
    try (TopicReader reader = new TopicReader(cluster)) {
      Map<TopicPartition, Long> starts =
          cluster.offsets(topic.allPartitions(), OffsetSpec.earliest());
      Map<TopicPartition, Long> ends = cluster.offsets(topic.allPartitions(), OffsetSpec.latest());
      int[] left = {MOST_TOMBSTONES};
      ends.forEach(
          (partition, end) ->
              reader.read(
                  partition,
                  starts.getOrDefault(partition, 0L),
                  end,
                  record -> {
                    if (record.value() != null && record.value().length > 0) {
                      first.add(record.value());
                    }
                    return first.isEmpty() && --left[0] > 0;
                  },
                  () -> first.isEmpty() && left[0] > 0));
      return !first.isEmpty() && first.get(0)[0] == 0;
    } catch (TopicAuthorizationException mayOnlyWrite) {
      return false;
    }
  }

  /** Checks the schemas that these rows need, and gives what registers them and makes the topic. */
  Runnable propose(List<Row> rows, List<Object> keys) {
    FrozenSchema.Builder frozen = FrozenSchema.newBuilder().setTopic(name()).setId(0).setText("");
    SchemaType keyType = keyType();
    if (registry != null
        && target.key() != null
        && keyType != null
        && (keyType != SchemaType.JSON || registry.hasJsonSchema(name() + "-key"))) {
      frozen.setJsonKeys(keyType == SchemaType.JSON);
      SchemaProposal.checkKeys(registry, target, keyType, keys);
    }
    SchemaType type = ValueReader.schemaType(format);
    if (type == null) {
      frozen.setColumns(rowSchema.including(rows).names());
    }
    if (registry == null
        || type == null
        || (type == SchemaType.JSON
            && !target.namesSubjects()
            && !registry.hasJsonSchema(name() + "-value"))) {
      return () -> prepare(frozen.build());
    }
    frozen.setJsonValues(type == SchemaType.JSON);
    SchemaProposal proposal =
        new SchemaProposal(registry, target, type, rowSchema, rows, List.of());
    return () -> {
      RegisteredSchema registered = proposal.accept();
      if (registered != null && type == SchemaType.AVRO) {
        frozen.setId(registered.id()).setText(registered.schema().text().text());
      }
      proposal.notes().forEach(notes);
      prepare(frozen.build());
    };
  }

  private void prepare(FrozenSchema schema) {
    Topic topic = cluster.find(name());
    if (topic == null) {
      // Retention goes by the records' timestamps, which in a backfill lie long ago.
      topic =
          cluster.findOrCreate(
              name(),
              1,
              target.timestamp() == null
                  ? Map.of()
                  : Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
      notes.accept(
          new Problem(span(), "the topic " + name() + " is made, with one partition", null));
    }
    StreamSource from =
        new StreamSource(0, Flow.LONE_SOURCE, source, Subscription.of(List.of()), format);
    // Without a registry, no format that would call one has been let through.
    TopicFormats formats = new TopicFormats(registry == null ? new SchemaRegistry(null) : registry);
    ready =
        new Ready(
            formats.writer(new StreamTarget(place, target, List.of(from), schema), rowSchema),
            TargetTopics.constraintsOf(topic, TopicConstraints.Placement.BY_KEY),
            topic.retentionMillis().orElse(Long.MAX_VALUE));
  }

  /** Holds the row's record, or says why the topic would not take it or keep it. */
  @Nullable Reject write(Row row, Delivery delivery, HeldRecords held) {
    Ready to = requireNonNull(ready);
    List<Header> headers = new ArrayList<>();
    Header.addAll(delivery.metadata().headers(), headers);
    bytes.clear();
    Reject reject = delivery.key() == null ? null : to.writer.key(delivery.key(), headers, bytes);
    byte[] key = delivery.key() == null ? null : bytes.toArray();
    bytes.clear();
    reject = reject == null ? to.writer.value(row, headers, bytes) : reject;
    if (reject != null) {
      return reject;
    }
    byte[] value = bytes.toArray();
    Instant time = delivery.metadata().timestamp();
    String fault = time == null ? null : objectionTo(time.toEpochMilli(), to);
    fault = fault == null ? to.constraints.objection(key, value, headers) : fault;
    if (fault != null) {
      return new Reject(Reject.TARGET, null, fault);
    }
    held.add(
        new OutputRecord(
            name(),
            null,
            key,
            value,
            headers,
            time == null ? OutputRecord.SOURCES_TIMESTAMP : time.toEpochMilli()));
    return null;
  }

  private @Nullable String objectionTo(long timestamp, Ready to) {
    long now = System.currentTimeMillis();
    return now - timestamp > to.retention
        ? "its timestamp, %s, is older than %s keeps records (retention.ms)"
            .formatted(Instant.ofEpochMilli(timestamp), name())
        : to.constraints.objectionTo(timestamp, now);
  }

  private @Nullable SchemaType keyType() {
    return target.keyFormat() == KeyFormat.STRING
        ? null
        : SchemaType.valueOf(target.keyFormat().name());
  }

  private Span span() {
    return target.node().nearest(target.node().get("topic") == null ? "topics" : "topic").span();
  }

  private Refusal refusal(String message, String fix) {
    return new Refusal(span(), message, fix);
  }
}
