package io.refinery.service.editor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.service.usage.DraftText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps samples, and the sheet after each run of steps, so that an edit runs only what follows it.
 */
final class Sheets {
  private static final Duration KEPT = Duration.ofMinutes(30);
  private static final int BYTES_PER_CELL = 32;
  private static final int SHARE_OF_HEAP = 16;
  private static final int FIRST_ROWS = 1_000;

  /** Stands for one sample and the steps so far. */
  private record Key(Object before, @Nullable Object step, Map<String, Integer> datasets) {}

  private record Taken(UUID id, Sample sample) {}

  /** The sheets of one draft: the source's, then each step's as far as they are known. */
  record Chain(Sample sample, Outline outline, List<Sheet> sheets, int viewed) {
    Sheet sheet() {
      return sheets.get(viewed);
    }
  }

  private final Editor.Site site;
  private final Cache<List<Object>, Taken> samples =
      cache(
          taken ->
              (taken.sample.lines().size() + 100)
                  * (Math.min(taken.sample.rowSchema().columns().size(), 1_000) + 20));
  private final Cache<Key, Sheet> sheets = cache(Sheet::weight);

  Sheets(Editor.Site site) {
    this.site = site;
  }

  private static <K, V> Cache<K, V> cache(ToIntFunction<V> cells) {
    return Caffeine.newBuilder()
        .expireAfterAccess(KEPT)
        .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / BYTES_PER_CELL)
        .<K, V>weigher((key, value) -> cells.applyAsInt(value))
        .build();
  }

  Chain chain(String project, DraftText draft, View view) {
    Flow flow = draft.flow();
    Taken taken =
        samples.get(
            identity(project, flow, view),
            key -> new Taken(UUID.randomUUID(), take(project, draft, view)));
    Outline outline = Outline.of(flow, taken.sample.rowSchema(), site.environment(flow));
    int viewed = Math.max(0, Math.min(view.steps(), flow.steps().size()));
    List<Plan> plans = outline.parts().stream().map(Outline.Part::plan).toList();
    List<Key> keys = keys(taken, flow, plans);
    boolean ofAllRows = view.sample() == View.Sampling.ALL && !flow.source().isStream();
    List<Sheet> known = new ArrayList<>();
    for (int i = 0; i < plans.size(); i++) {
      Plan plan = plans.get(i);
      Sheet before = i == 0 ? null : known.get(i - 1);
      if (before != null && plan.hidden().areHiddenBy(outline.parts().get(i).id())) {
        // As in a run, the step first learns from some rows which fields are usual.
        var unused =
            new OutputSampler(
                plan, before.rows().stream().limit(FIRST_ROWS).map(Row::copy).toList());
      }
      Sheet sheet = sheets.getIfPresent(keys.get(i));
      if (sheet == null && i > viewed) {
        break;
      } else if (sheet == null && ofAllRows) {
        sheet = before != null && before.isComplete() ? before.after(plan) : null;
        if (sheet == null || !sheet.isComplete()) {
          List<Plan> shown = plans.subList(0, viewed + 1);
          known = new BoundedInputs(site).read(project, flow, rows -> WholeRun.of(shown, rows));
          for (int step = 0; step <= viewed; step++) {
            sheets.put(keys.get(step), known.get(step));
          }
          break;
        }
        sheets.put(keys.get(i), sheet);
      } else if (sheet == null) {
        sheet =
            sheets.get(
                keys.get(i),
                absent -> before == null ? Sheet.of(taken.sample, plan) : before.after(plan));
      }
      known.add(sheet);
    }
    outline.notes().addAll(plans.get(0).hidden().unmatched("row of the sample"));
    return new Chain(taken.sample, outline, known, viewed);
  }

  private List<Key> keys(Taken taken, Flow flow, List<Plan> plans) {
    List<Key> keys = new ArrayList<>();
    Object before =
        Arrays.asList(
            taken.id,
            flow.constants().value(),
            flow.meanings().isEmpty() ? null : flow.node().nearest("meanings").value());
    for (Plan plan : plans) {
      // The stages, not the step's text: they also tell of a block's new version, or a problem.
      Key key =
          new Key(
              before,
              plan.stages().stream().map(stage -> stage.step().value()).toList(),
              versions(plan));
      keys.add(key);
      before = key;
    }
    return keys;
  }

  private Map<String, Integer> versions(Plan plan) {
    Map<String, Integer> versions = new HashMap<>(site.datasets().versions());
    versions.keySet().retainAll(plan.datasets());
    return versions;
  }

  private List<Object> identity(String project, Flow flow, View view) {
    return List.of(
        project,
        flow.source().node().value(),
        view.sample(),
        view.take(),
        view.sample() == View.Sampling.REJECTED ? flow.name() : "",
        new BoundedInputs(site).version(project, flow.source()));
  }

  private Sample take(String project, DraftText draft, View view) {
    Flow flow = draft.flow();
    if (flow.source().isStream()) {
      return new StreamInputs(site).sample(flow, view);
    }
    return new BoundedInputs(site)
        .read(
            project,
            flow,
            source -> {
              if (view.sample() != View.Sampling.REJECTED) {
                return BoundedInputs.sample(source, view, row -> true);
              }
              Plan plan =
                  Plan.compile(
                      draft.upTo(Integer.MAX_VALUE), source.rowSchema(), site.environment(flow));
              return BoundedInputs.sample(
                  source, view, BoundedInputs.rejectedBy(plan, source)::contains);
            });
  }
}
