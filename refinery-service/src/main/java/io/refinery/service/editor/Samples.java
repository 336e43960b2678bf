package io.refinery.service.editor;

import com.github.benmanes.caffeine.cache.Cache;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.plan.Outline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Takes the sample of each of a draft's sources, and keeps it while the source stays the same. */
final class Samples {
  /** The id tells one taking from the next. */
  record Taken(UUID id, Sample sample) {}

  private final Editor.EditorContext context;
  private final Cache<List<Object>, Taken> samples =
      Sheets.cache(
          taken ->
              (taken.sample.lines().size() + 100)
                  * (Math.min(taken.sample.rowSchema().columns().size(), 1_000) + 20));

  Samples(Editor.EditorContext context) {
    this.context = context;
  }

  /** In the order of the flow's sources. One that cannot be read is a {@link Refusal}. */
  List<Taken> of(String project, Flow flow, View view) {
    List<Taken> all = new ArrayList<>();
    for (Source source : flow.sources().values()) {
      int place = all.size();
      try {
        all.add(
            samples.get(
                identity(project, flow, place, view),
                key -> new Taken(UUID.randomUUID(), take(project, flow, place, view))));
      } catch (DataRefusal | DataFailure fault) {
        throw new Refusal(source.node().span(), String.valueOf(fault.getMessage()), null);
      }
    }
    return all;
  }

  private List<Object> identity(String project, Flow flow, int place, View view) {
    return List.of(
        project,
        place,
        flow.source(place).node().value(),
        view.sample(),
        view.take(),
        view.sample() == View.Sampling.REJECTED ? flow.name() : "",
        new BoundedInputs(context).version(project, flow.source(place)));
  }

  private Sample take(String project, Flow flow, int place, View view) {
    BoundedInputs inputs = new BoundedInputs(context);
    if (flow.source(place).isStream()) {
      return new StreamInputs(context).sample(flow, place, view);
    } else if (view.sample() != View.Sampling.REJECTED) {
      return inputs.read(
          project, flow, place, source -> BoundedInputs.sample(source, place, view, row -> true));
    }
    return inputs.readAll(
        project,
        flow,
        sources -> {
          Set<Long> rejected =
              WholeRun.rejectedRows(
                  Outline.of(
                      flow,
                      sources.stream().map(RowSource::rowSchema).toList(),
                      context.environment(flow)),
                  sources,
                  place);
          return BoundedInputs.sample(sources.get(place), place, view, rejected::contains);
        });
  }
}
