package io.refinery.service.flow;

import io.refinery.connectors.delimited.DelimitedRecords;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.Limits;
import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a flow's sources and targets may say when it runs on topics, whatever other flows do. */
public final class StreamRules {
  private static final List<String> FILE_OPTIONS =
      List.of(
          "delimiter", "quote", "header", "skip", "footer", "encoding", "nulls", "pad", "records");
  private static final List<String> OF_DELIMITED_SOURCES =
      List.of("delimiter", "quote", "header", "nulls", "pad");
  private static final String USE_RUN =
      "or run the flow with refinery run, or on a server with refinery job save";

  private final List<Problem> problems = new ArrayList<>();

  private StreamRules() {}

  static List<Problem> problemsOf(Flow flow) {
    StreamRules rules = new StreamRules();
    flow.sources().values().forEach(rules::check);
    rules.checkCount(flow);
    if (flow.targets().isEmpty()) {
      rules.add(
          flow.node().get("targets") == null
              ? flow.node().nearest("name")
              : flow.node().nearest("targets"),
          "a published flow needs a target",
          "add one, such as targets: [{topic: " + flow.name() + ".out}]");
    }
    Set<String> written = new HashSet<>();
    flow.targets().forEach(target -> rules.check(target, written));
    flow.targets().forEach(target -> rules.checkKey(target, flow));
    return rules.problems;
  }

  private void checkCount(Flow flow) {
    long topics =
        flow.sources().values().stream()
            .flatMap(source -> source.topics().stream())
            .distinct()
            .count();
    if (topics > Limits.SOURCE_TOPICS) {
      add(
          flow.source(0).node(),
          "the sources name %d topics, and the limit is %d".formatted(topics, Limits.SOURCE_TOPICS),
          "share them among several flows");
    }
  }

  private void check(Source source) {
    Node.Mapping node = source.node();
    if (!source.isStream()) {
      add(node, "a published flow reads a topic or another flow", "name a topic, " + USE_RUN);
      return;
    }
    for (String topic : source.topics()) {
      if (Topics.isClosedToReaders(topic)) {
        add(
            node.nearest(source.topic() == null ? "topics" : "topic"),
            "\"" + topic + "\" is an internal topic",
            "read another");
      }
    }
    if (source.options().types() == ReadOptions.Inference.INFER) {
      add(
          node.nearest("types"),
          "types cannot be inferred from a topic, which has no last row",
          "declare them, such as columns: {qty: integer}");
    }
    Format format = source.options().format();
    boolean isDelimited = format == Format.CSV || format == Format.TSV;
    boolean mayBeJson = (format == null || format == Format.JSON) && source.envelope() == null;
    checkOptions(
        node,
        format,
        isDelimited ? OF_DELIMITED_SOURCES : mayBeJson ? List.of("records") : List.of());
    if (format != null && isDelimited) {
      checkDialect(source, format);
    }
  }

  private void check(Target target, Set<String> written) {
    if (target.hasSink()) {
      checkSink(target);
      return;
    } else if (target.topics().isEmpty()) {
      add(
          target.node(),
          "a published flow writes topics, tables, files and connectors",
          "name one of those, " + USE_RUN);
      return;
    }
    Node at = target.node().nearest(target.topic() == null ? "topics" : "topic");
    for (String topic : target.topics()) {
      if (Topics.isInternal(topic)) {
        add(
            at,
            "\"" + topic + "\" belongs to Refinery or Kafka, and no flow may write to it",
            "choose a name that starts with neither \"" + Topics.PREFIX + "\" nor \"__\"");
      } else if (!written.add(topic)) {
        add(
            at,
            "\"" + topic + "\" is a target twice, so rows would be doubled",
            "keep one, and join their when conditions with or, or list their inputs");
      }
    }
    checkOptions(target);
  }

  private void checkSink(Target target) {
    Node.Mapping node = target.node();
    if (target.mode() == Target.Mode.OVERWRITE || target.mode() == Target.Mode.RECREATE) {
      add(
          node.nearest("mode"),
          "a stream never ends, so it cannot replace a table",
          "write insert, update or upsert, " + USE_RUN);
    } else if (target.file() != null && target.key() != null) {
      add(node.nearest("key"), "files hold no keys", "remove it");
    } else if (target.connector() != null) {
      checkOptions(target);
    }
  }

  private void checkKey(Target target, Flow flow) {
    Node given = target.node().get("key_format");
    if (given != null
        && target.key() == null
        && flow.sources().values().stream()
            .noneMatch(source -> source.keyFormat() == target.keyFormat())) {
      add(given, "without a new key, keys are written as they came", "add key: record_key()");
    }
  }

  private void checkDialect(Source source, Format format) {
    try {
      var unused = new DelimitedRecords(format, source.options());
    } catch (IllegalArgumentException unfit) {
      add(source.node(), String.valueOf(unfit.getMessage()), "change the option, or remove it");
    }
  }

  private void checkOptions(Target target) {
    Format format = target.format();
    checkOptions(
        target.node(),
        format,
        format == Format.CSV || format == Format.TSV ? List.of("delimiter") : List.of());
    if (target.namesSubjects() && format != null && ValueReader.schemaType(format) == null) {
      add(target.node().nearest("subject_strategy"), "this format has no schemas", "remove it");
    }
  }

  private void checkOptions(Node.Mapping node, @Nullable Format format, List<String> allowed) {
    if (format != null && !ValueReader.FORMATS.contains(format)) {
      add(node.nearest("format"), "this format is for files", ValueReader.FORMATS_IN_WORDS);
    }
    for (Node.Mapping.Entry entry : node.entries()) {
      if (OF_DELIMITED_SOURCES.contains(entry.key().text()) && !allowed.contains("delimiter")) {
        add(
            entry.key(),
            "\"" + entry.key().text() + "\" is for files, or a topic of csv",
            "remove it, or add format: csv");
      } else if (FILE_OPTIONS.contains(entry.key().text())
          && !allowed.contains(entry.key().text())) {
        add(entry.key(), "\"" + entry.key().text() + "\" is for files, not topics", "remove it");
      }
    }
  }

  private void add(Node at, String message, String fix) {
    problems.add(new Problem(at.span(), message, fix));
  }
}
