package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A flow as it was written. Its steps are read by the engine, which declares them. */
public record Flow(
    @Param("The flow's name, which is also its key on the control topic.") String name,
    @Param("What the flow is for.") @Nullable String description,
    @Param(value = "The project that the flow belongs to.", otherwise = DEFAULT_PROJECT)
        String project,
    @Param(
            value = "Values for ${name}, which --set can change for one use of the flow.",
            otherwise = "{}")
        Node.Mapping parameters,
    @Param(value = "Values that expressions read with key('Constants.…').", otherwise = "{}")
        Node.Mapping constants,
    @Param(value = "Meanings of your own, by name.", otherwise = "{}")
        Map<String, OwnMeaning> meanings,
    @Param(value = "Blocks for this flow alone, beside those of its project.", otherwise = "[]")
        List<Node.Mapping> blocks,
    @Param(name = "source", value = "Where the records come from.") @Nullable Source loneSource,
    @Param(
            value = "Several sources by name, in place of source. The first is the default input.",
            otherwise = "{}")
        Map<String, Source> sources,
    @Param(value = "What is done to each row, in order.", otherwise = "[]")
        List<Node.Mapping> steps,
    @Param(value = "Where the rows go.", otherwise = "[]") List<Target> targets,
    @Param("Whether a published flow's input and output are profiled. Default: as the server says.")
        @Nullable Boolean profile,
    @Param(value = "What to watch for while it is published.", otherwise = "[]")
        List<Monitor> monitors,
    Node.Mapping node) {

  public static final String DEFAULT_PROJECT = "default";

  /** What a flow's {@code source} is called where an input names it. */
  public static final String LONE_SOURCE = "source";

  public Flow {
    Names.requireName(node, "name");
    Names.requireName(node, "project");
    sources = Sources.of(loneSource, sources, node);
    Monitor.requireFit(monitors, profile, sources.keySet(), targets);
  }

  /** The source in this place, from 0. */
  public Source source(int place) {
    return List.copyOf(sources.values()).get(place);
  }

  public List<String> sourceNames() {
    return List.copyOf(sources.keySet());
  }

  /** Whether any input has no end. */
  public boolean isStream() {
    return sources.values().stream().anyMatch(Source::isStream);
  }

  public Flow withBlocks(List<Node.Mapping> all) {
    return new Flow(
        name,
        description,
        project,
        parameters,
        constants,
        meanings,
        List.copyOf(all),
        loneSource,
        sources,
        steps,
        targets,
        profile,
        monitors,
        node);
  }

  public Flow withSteps(List<Node.Mapping> others) {
    return new Flow(
        name,
        description,
        project,
        parameters,
        constants,
        meanings,
        blocks,
        loneSource,
        sources,
        others,
        targets,
        profile,
        monitors,
        node);
  }

  public Flow withTargets(List<Target> others) {
    return new Flow(
        name,
        description,
        project,
        parameters,
        constants,
        meanings,
        blocks,
        loneSource,
        sources,
        steps,
        others,
        profile,
        monitors,
        node);
  }

  /** Reads a flow from YAML or JSON, or throws a {@code Refusal}. */
  public static Flow parse(String text) {
    return Binder.bind(FlowParameters.fill(Documents.parse(text)), Flow.class);
  }
}
