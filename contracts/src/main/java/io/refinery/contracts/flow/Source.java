package io.refinery.contracts.flow;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a flow's records come from. */
public record Source(
    @Param("A topic to read.") @Nullable String topic,
    @Param(value = "Several topics, read as one input.", otherwise = "[]") List<String> topics,
    @Param("A regular expression: each topic whose whole name matches is read, new ones too.")
        @Nullable String topicPattern,
    @Shown(value = "But not these topics", use = Shown.Use.RARE)
        @Param(
            value = "Topics that are not read, though the pattern matches them.",
            otherwise = "[]")
        List<String> exceptTopics,
    @Param(
            "A file, a folder or a pattern such as 2026/*.csv, relative to its connection or else to the flow's own.")
        @Nullable String file,
    @Param("A table or view to read, as name or schema.name.") @Nullable String table,
    @Param("A SELECT statement whose result is read.") @Nullable String query,
    @Param("The connection that the file, table or query is on.") @Nullable String connection,
    @Param("A dataset to read.") @Nullable String dataset,
    @Param("A flow whose output is read.") @Nullable String flow,
    @Inline ReadOptions options,
    @Shown(value = "Keys are written as", use = Shown.Use.RARE)
        @Param(value = "How the keys of a topic's records are written.", otherwise = "string")
        KeyFormat keyFormat,
    @Shown(
            value = "Each row is wrapped in",
            use = Shown.Use.RARE,
            choices = {
              "debezium=A change event of Debezium",
              "connect=Kafka Connect's schema and payload",
              "cloudevents=A CloudEvent"
            })
        @Param("What wraps each row. With debezium, the records are change events.")
        @Nullable Envelope envelope,
    @Shown(value = "Begin reading at", hint = "earliest, latest or a time.")
        @Param(value = "Where a new flow begins to read its topic.", otherwise = "earliest")
        Start start,
    Node.Mapping node) {

  public Source {
    Names.requireOneOf(
        node,
        "a source",
        "topic",
        "topics",
        "topic_pattern",
        "file",
        "table",
        "query",
        "dataset",
        "flow");
    Names.requireName(node, "connection");
    Names.requireBeside(node, "connection", "table", "query");
    Names.allowOnlyBeside(node, "connection", "file", "table", "query");
    Names.requireTopic(node);
    topics = topic == null ? topics : List.of(topic);
    if (topicPattern != null) {
      requirePattern(topicPattern, node);
    }
    Names.allowOnlyBeside(node, "except_topics", "topic_pattern");
    Names.requireName(node, "dataset");
    Names.requireName(node, "flow");
    Names.allowOnlyBeside(node, "envelope", "topic", "topics", "topic_pattern", "file");
    if (envelope != null
        && (options.nulls() != null || options.types() == ReadOptions.Inference.INFER)) {
      throw new Refusal(
          node.nearest(options.nulls() == null ? "types" : "nulls").span(),
          (envelope == Envelope.DEBEZIUM ? "change events" : "rows in an envelope")
              + " have their own types and nulls",
          "remove this, and declare columns or use the set_missing step");
    }
  }

  /** Whether its records are change events. */
  public boolean readsChanges() {
    return envelope == Envelope.DEBEZIUM;
  }

  /** Whether the input is a table or a query. */
  public boolean isDatabase() {
    return table != null || query != null;
  }

  /** Whether the input has no end. */
  public boolean isStream() {
    return !topics.isEmpty() || topicPattern != null || flow != null;
  }

  private static void requirePattern(String pattern, Node.Mapping node) {
    try {
      var unused = Pattern.compile(pattern);
    } catch (PatternSyntaxException unfit) {
      throw new Refusal(
          node.nearest("topic_pattern").span(),
          "this is no regular expression: " + unfit.getDescription(),
          "write one such as 'orders\\..*'");
    }
  }
}
