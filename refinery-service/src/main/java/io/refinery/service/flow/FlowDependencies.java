package io.refinery.service.flow;

import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.Subscription;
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
  record Reader(String flow, TopicUse output) {}

  private final List<StoredVersion> others;
  private final Catalog catalog;

  /** The graph without the named flow, whose new version is to take its place. */
  FlowDependencies(Catalog catalog, String name) {
    this.catalog = catalog;
    others =
        catalog.latestVersions().stream().filter(other -> !other.getFlow().equals(name)).toList();
  }

  /** The flows that name this one as a source, each with the output that it reads. */
  List<Reader> readersOf(String flow) {
    return others.stream()
        .flatMap(
            other ->
                SourceUse.of(other).stream()
                    .filter(source -> flow.equals(source.flow()))
                    .map(
                        source ->
                            new Reader(
                                other.getFlow(),
                                new TopicUse(
                                    source.subscription().describe(), source.format().name()))))
        .distinct()
        .toList();
  }

  List<SourceUse> sourcesOf(Flow flow) {
    return flow.sourceNames().stream().map(name -> sourceOf(flow, name)).toList();
  }

  SourceUse sourceOf(Flow flow, String name) {
    Source source = Objects.requireNonNull(flow.sources().get(name));
    Format format = source.options().format();
    if (source.flow() == null) {
      return new SourceUse(
          name, subscriptionOf(source, flow), format == null ? Format.JSON : format, null);
    }
    TopicUse output = outputOf(source, flow);
    if (format != null && !format.name().equals(output.getFormat())) {
      throw new Refusal(
          source.node().nearest("format").span(),
          source.flow() + " writes " + describe(output),
          "leave the format out");
    }
    return new SourceUse(
        name,
        Subscription.of(List.of(output.getTopic())),
        Format.valueOf(output.getFormat()),
        source.flow());
  }

  private static Subscription subscriptionOf(Source source, Flow flow) {
    return Subscription.of(
        source, flow.targets().stream().flatMap(target -> target.topics().stream()).toList());
  }

  private TopicUse outputOf(Source source, Flow reader) {
    String name = Objects.requireNonNull(source.flow());
    Span at = source.node().nearest("flow").span();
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

  List<Problem> problemsOf(Flow flow, List<SourceUse> sources, List<TopicUse> targets) {
    List<Problem> problems = new ArrayList<>();
    for (Target target : flow.targets()) {
      Span at = target.node().nearest(target.topicFrom() == null ? "topic" : "topics").span();
      target
          .topics()
          .forEach(
              topic ->
                  findCycle(flow.name(), topic, sources)
                      .ifPresent(
                          cycle -> problems.add(new Problem(at, cycle, "write to another topic"))));
    }
    for (SourceUse source : sources) {
      Span at = source.in(flow).definition().node().span();
      findCycle(flow.name(), rejectsOf(flow.name()), List.of(source))
          .ifPresent(cycle -> problems.add(new Problem(at, cycle, "read another topic")));
    }
    for (Reader reader : readersOf(flow.name())) {
      if (!targets.contains(reader.output())) {
        problems.add(
            new Problem(
                flow.node().nearest("targets").span(),
                reader.flow() + " reads this flow's output, " + describe(reader.output()),
                "keep that target, or first give " + reader.flow() + " a topic as its source"));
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

  /** Says how records written to one topic would come back to these sources, if they would. */
  private Optional<String> findCycle(String flow, String written, List<SourceUse> sources) {
    Map<String, String> paths = new HashMap<>(Map.of(written, flow + " → " + written));
    Deque<String> open = new ArrayDeque<>(List.of(written));
    while (!open.isEmpty()) {
      String topic = open.remove();
      if (sources.stream().anyMatch(source -> source.subscription().includes(topic))) {
        return Optional.of(
            "this makes a cycle, in which the flow's output is its own source: "
                + paths.get(topic)
                + " → "
                + flow);
      }
      for (StoredVersion other : others) {
        if (SourceUse.anyReads(other, topic)) {
          String via = paths.get(topic) + " → " + other.getFlow() + " → ";
          Stream.concat(
                  other.getTargets().stream().map(TopicUse::getTopic),
                  Stream.of(rejectsOf(other.getFlow())))
              .filter(next -> paths.putIfAbsent(next, via + next) == null)
              .forEach(open::add);
        }
      }
    }
    return Optional.empty();
  }

  private static String describe(TopicUse use) {
    return "the topic " + use.getTopic() + " in " + use.getFormat().toLowerCase(Locale.ROOT);
  }
}
