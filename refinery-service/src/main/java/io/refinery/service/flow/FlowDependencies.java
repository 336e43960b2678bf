package io.refinery.service.flow;

import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** How the accepted flows feed each other, and whether one more fits in. */
final class FlowDependencies {
  private final List<StoredVersion> others;
  private final Catalog catalog;

  /** The graph without the named flow, whose new version is to take its place. */
  FlowDependencies(Catalog catalog, String name) {
    this.catalog = catalog;
    others =
        catalog.latestVersions().stream().filter(other -> !other.getFlow().equals(name)).toList();
  }

  /** The flows whose source is this flow, by name. */
  List<StoredVersion> readersOf(String flow) {
    return others.stream().filter(other -> flow.equals(other.getSourceFlow())).toList();
  }

  TopicUse sourceOf(Flow flow) {
    Source source = flow.source();
    Format format = source.options().format();
    if (source.topic() != null) {
      return new TopicUse(source.topic(), (format == null ? Format.JSON : format).name());
    }
    TopicUse output = outputOf(flow);
    if (format != null && !format.name().equals(output.getFormat())) {
      throw new Refusal(
          source.node().nearest("format").span(),
          source.flow() + " writes " + describe(output),
          "leave the format out");
    }
    return output;
  }

  private TopicUse outputOf(Flow reader) {
    String name = Objects.requireNonNull(reader.source().flow());
    Span at = reader.source().node().nearest("flow").span();
    if (name.equals(reader.name())) {
      throw new Refusal(
          at, "a flow that reads its own output is a cycle", "read a topic or another flow");
    }
    for (StoredVersion other : others) {
      List<TopicUse> outputs =
          other.getTargets().stream().filter(use -> !Topics.isSink(use.getTopic())).toList();
      if (other.getFlow().equals(name) && outputs.size() == 1) {
        return outputs.get(0);
      } else if (other.getFlow().equals(name) && outputs.isEmpty()) {
        throw new Refusal(at, name + " writes no topic", "give it a topic as a target too");
      } else if (other.getFlow().equals(name)) {
        List<String> topics = outputs.stream().map(FlowDependencies::describe).toList();
        throw new Refusal(
            at,
            name + " has several targets: " + String.join(", ", topics),
            "name the topic to read in place of the flow");
      }
    }
    String nearest = Spelling.nearest(name, others.stream().map(StoredVersion::getFlow).toList());
    throw new Refusal(
        at,
        "no flow called \"" + name + "\" has been accepted",
        nearest == null ? "publish it first" : "did you mean \"" + nearest + "\"?");
  }

  List<Problem> problemsOf(Flow flow, TopicUse source, List<TopicUse> targets) {
    List<Problem> problems = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Span at = flow.targets().get(i).node().nearest("topic").span();
      findCycle(flow.name(), targets.get(i).getTopic(), source.getTopic())
          .ifPresent(cycle -> problems.add(new Problem(at, cycle, "write to another topic")));
    }
    Span sourceAt = flow.source().node().span();
    findCycle(flow.name(), rejectsOf(flow.name()), source.getTopic())
        .ifPresent(cycle -> problems.add(new Problem(sourceAt, cycle, "read another topic")));
    for (StoredVersion reader : readersOf(flow.name())) {
      if (!targets.contains(reader.getSource())) {
        problems.add(
            new Problem(
                flow.node().nearest("targets").span(),
                reader.getFlow() + " reads this flow's output, " + describe(reader.getSource()),
                "keep that target, or first give " + reader.getFlow() + " a topic as its source"));
      }
    }
    for (StoredVersion other : others) {
      if (other.getFlow().replace('.', '_').equals(flow.name().replace('.', '_'))) {
        problems.add(
            new Problem(
                flow.node().nearest("name").span(),
                "Kafka cannot tell this flow's topics from those of " + other.getFlow(),
                "choose a name that differs by more than dots and underscores"));
      } else if (rejectsOf(other.getFlow())
          .replace('.', '_')
          .equals(rejectsOf(flow.name()).replace('.', '_'))) {
        problems.add(
            new Problem(
                flow.node().nearest("name").span(),
                other.getFlow()
                    + " had this name, and still writes the topic "
                    + rejectsOf(other.getFlow()),
                "choose another name"));
      } else if (!other.getProject().equals(flow.project())
          && RejectsTopics.of(other.getFlow(), catalog).contains(rejectsOf(flow.name()))) {
        problems.add(
            new Problem(
                flow.node().nearest("name").span(),
                "a flow of another project had this name, and "
                    + rejectsOf(flow.name())
                    + " holds its earlier rejects",
                "choose another name"));
      }
    }
    return problems;
  }

  private String rejectsOf(String name) {
    StoredFlow flow = catalog.find(EntryKind.FLOW, name);
    return flow == null ? Topics.rejects(name) : FlowTopics.of(flow).rejects();
  }

  /** Says how records written to one topic would come back to the other, if they would. */
  private Optional<String> findCycle(String flow, String written, String read) {
    Map<String, String> paths = new HashMap<>(Map.of(written, flow + " → " + written));
    Deque<String> open = new ArrayDeque<>(List.of(written));
    while (!open.isEmpty() && !paths.containsKey(read)) {
      String topic = open.remove();
      for (StoredVersion other : others) {
        if (other.getSource().getTopic().equals(topic)) {
          String via = paths.get(topic) + " → " + other.getFlow() + " → ";
          Stream.concat(
                  other.getTargets().stream().map(TopicUse::getTopic),
                  Stream.of(rejectsOf(other.getFlow())))
              .filter(next -> paths.putIfAbsent(next, via + next) == null)
              .forEach(open::add);
        }
      }
    }
    return Optional.ofNullable(paths.get(read))
        .map(
            path ->
                "this makes a cycle, in which the flow's output is its own source: "
                    + path
                    + " → "
                    + flow);
  }

  private static String describe(TopicUse use) {
    return "the topic " + use.getTopic() + " in " + use.getFormat().toLowerCase(Locale.ROOT);
  }
}
