package io.refinery.contracts.job;

import static java.util.stream.Collectors.toSet;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.report.ProfileLevel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a job says under {@code profile}: which of its rows are profiled, and how fully. */
public record ProfileOptions(
    @Param(value = "How much the profile says.", otherwise = "intermediate") ProfileLevel level,
    @Param(
            value =
                "The source, step or route whose rows are profiled, or a list to merge. The default is what the targets read.",
            otherwise = "[]")
        List<Node.Scalar> at,
    @Param(value = "Conditions that a row must all meet.", otherwise = "[]")
        List<Node.Scalar> filters,
    @Param("How many of those rows are taken, at random. The default is all.")
        @Nullable Long sample,
    @Param(value = "Another seed gives another sample.", otherwise = "1") long seed,
    Node.Mapping node) {

  public ProfileOptions {
    if (sample != null && sample < 1) {
      throw new Refusal(
          node.nearest("sample").span(),
          "a sample has at least one row",
          "leave it out to take all");
    }
  }

  /**
   * The flow whose output is profiled: this one with the filters and the sample, writing nothing.
   */
  public Node.Mapping applyTo(Node.Mapping flow) {
    Node own = flow.get("steps");
    List<Node> steps = new ArrayList<>(itemsOf(own));
    List<Node> input = at.isEmpty() ? readByTargets(flow) : List.copyOf(at);
    if (!input.isEmpty()) {
      Span where = input.get(0).span();
      steps.add(
          step(
              "filter",
              "profile-input",
              where,
              entry("keep", text("true", where)),
              entry("input", new Node.Sequence(input, where))));
    }
    for (int i = 0; i < filters.size(); i++) {
      Span at = filters.get(i).span();
      steps.add(step("filter", "profile-filter-" + (i + 1), at, entry("keep", filters.get(i))));
    }
    if (sample != null) {
      Span at = node.nearest("sample").span();
      steps.add(
          step(
              "sample",
              "profile-sample",
              at,
              entry("count", number(sample, at)),
              entry("seed", number(seed, at))));
    }
    List<Node.Mapping.Entry> entries = new ArrayList<>(flow.entries());
    entries.removeIf(entry -> List.of("steps", "targets", "monitors").contains(entry.key().text()));
    entries.add(entry("steps", new Node.Sequence(steps, own == null ? flow.span() : own.span())));
    return new Node.Mapping(entries, flow.span());
  }

  /** Nothing where they read the last step. */
  private static List<Node> readByTargets(Node.Mapping flow) {
    Map<Set<String>, List<Node>> inputs = new HashMap<>();
    for (Node target : itemsOf(flow.get("targets"))) {
      List<Node> input = itemsOf(target instanceof Node.Mapping keys ? keys.get("input") : null);
      inputs.put(input.stream().map(name -> String.valueOf(name.value())).collect(toSet()), input);
      if (inputs.size() > 1) {
        throw new Refusal(
            target.nearest("input").span(),
            "the targets get different rows, and a profile is of one kind",
            "name the source, step or route to profile: with --at, or in a job with profile: {at: ID}");
      }
    }
    return inputs.values().stream().findAny().orElse(List.of());
  }

  private static List<Node> itemsOf(@Nullable Node node) {
    if (node instanceof Node.Sequence sequence) {
      return sequence.items();
    }
    return node == null || node.value() == null ? List.of() : List.of(node);
  }

  /** A job's keys, with its {@code source} or its flow replaced by the flow that is profiled. */
  static Node.Mapping expand(Node.Mapping job, Node.Mapping profile) {
    Node flow = job.get("flow");
    if ((flow == null) == (job.get("source") == null)) {
      throw new Refusal(
          job.nearest("source").span(),
          "a profile job has either a source or a flow",
          "write one, such as source: {dataset: orders}");
    }
    if (flow == null) {
      flow =
          new Node.Mapping(
              job.entries().stream()
                  .filter(entry -> List.of("name", "source").contains(entry.key().text()))
                  .toList(),
              job.span());
    }
    if (!(flow instanceof Node.Mapping keys)) {
      return job;
    }
    List<Node.Mapping.Entry> entries = new ArrayList<>(job.entries());
    entries.removeIf(entry -> List.of("source", "flow").contains(entry.key().text()));
    entries.add(entry("flow", Binder.bind(profile, ProfileOptions.class).applyTo(keys)));
    return new Node.Mapping(entries, job.span());
  }

  private static Node step(String op, String id, Span at, Node.Mapping.Entry... parameters) {
    List<Node.Mapping.Entry> entries =
        new ArrayList<>(List.of(entry("op", text(op, at)), entry("id", text(id, at))));
    Collections.addAll(entries, parameters);
    return new Node.Mapping(entries, at);
  }

  private static Node.Mapping.Entry entry(String key, Node value) {
    return new Node.Mapping.Entry(text(key, value.span()), value);
  }

  private static Node.Scalar text(String text, Span at) {
    return new Node.Scalar(text, Node.Scalar.Kind.TEXT, at, text);
  }

  private static Node.Scalar number(long number, Span at) {
    return new Node.Scalar(
        Long.toString(number), Node.Scalar.Kind.INTEGER, at, Long.toString(number));
  }
}
