package io.refinery.service.reject;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.MendReport;
import io.refinery.engine.learn.CorrectionSteps;
import io.refinery.engine.learn.StepTrial;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.diff.Comparison;
import io.refinery.service.diff.Rejections;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the steps that make a correction: those that mend the most rejects, and leave alone
 * every recent record that passes.
 */
final class MendTrial {
  private static final int MOST_EXAMPLES = 5;

  private final Comparison.Side live;
  private final Environment environment;
  private final SourceRecord corrected;
  private final List<SourceRecord> rejects;
  private final List<SourceRecord> passing = new ArrayList<>();

  MendTrial(
      Comparison.Side live,
      Environment environment,
      SourceRecord corrected,
      List<SourceRecord> rejects,
      List<SourceRecord> recent) {
    this.live = live;
    this.environment = environment;
    this.corrected = corrected;
    this.rejects = rejects;
    List<@Nullable Reject> results = Rejections.of(live, recent);
    for (int index = 0; index < recent.size(); index++) {
      if (results.get(index) == null) {
        passing.add(RejectRepairer.numbered(recent.get(index), passing.size() + 1));
      }
    }
  }

  List<Map<String, Object>> stepsFor(@Nullable Object record) {
    Row broken = rowOf(corrected);
    if (broken == null || !(record instanceof Map<?, ?> object)) {
      throw refusal("no step can mend a record that cannot be read; correct and replay each one");
    }
    Object row = broken.fields() instanceof ChangeEvent ? afterOf(object) : object;
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    if (row instanceof Map<?, ?> given) {
      given.forEach((name, value) -> fields.put(String.valueOf(name), value));
    }
    CorrectionSteps proposals = new CorrectionSteps(broken, rowsOf(rejects));
    List<String> changed = proposals.changedIn(fields);
    if (changed.isEmpty()) {
      throw refusal("the record is as it was; correct it first");
    }
    List<Map<String, Object>> steps =
        changed.stream().map(column -> proposals.exact(column, fields.get(column))).toList();
    try {
      Reject again = Rejections.of(with(steps), List.of(corrected)).get(0);
      if (again != null) {
        throw refusal(
            "step \"" + again.step() + "\" rejects the corrected record too: " + again.reason());
      }
    } catch (Refusal unfit) {
      throw refusal("no step can make this correction: " + unfit.problems().get(0).message());
    }
    // Twice, as a reject that needs two corrections shows the worth of one only after the other.
    for (int round = 0; round < Math.min(2, changed.size()); round++) {
      for (int index = 0; index < changed.size(); index++) {
        String column = changed.get(index);
        steps = best(steps, index, proposals.general(column, fields.get(column)));
      }
    }
    for (int index = 0; index < changed.size(); index++) {
      String column = changed.get(index);
      // Viewers may read a flow's text, where such a step would spell out the value.
      if (isHidden(column)
          && steps.get(index).equals(proposals.exact(column, fields.get(column)))) {
        throw refusal(
            "the flow hides " + column + ", and a step for this correction would quote its value");
      }
    }
    return named(steps);
  }

  private boolean isHidden(String column) {
    return live.plan().hidden().names().stream()
        .anyMatch(
            name ->
                name.split("[.\\[]", 2)[0].equalsIgnoreCase(column)
                    || name.equalsIgnoreCase(column));
  }

  /** How many of these records the flow would not reject, with these steps first. */
  long passing(List<Map<String, Object>> steps, List<SourceRecord> records) {
    return Rejections.of(with(steps), records).stream().filter(Objects::isNull).count();
  }

  List<MendReport.MendedValue> examples(List<Map<String, Object>> steps) {
    List<Row> rows = rowsOf(rejects);
    Set<MendReport.MendedValue> examples = new LinkedHashSet<>();
    for (Map<String, Object> step : steps) {
      Slot column = new Slot(String.valueOf(step.get("column")));
      StepTrial trial = new StepTrial(List.of(step), RowSchema.UNKNOWN, column.name());
      List<MendReport.MendedValue> changes =
          rows.stream()
              .map(
                  row ->
                      new MendReport.MendedValue(
                          column.name(), column.text(row), trial.resultOf(row)))
              .filter(change -> change.after() != null && !change.after().equals(change.before()))
              .distinct()
              .toList();
      // From all over the rejects, since neighbours tend to be alike.
      for (int at = 0; at < changes.size(); at += changes.size() / MOST_EXAMPLES + 1) {
        examples.add(changes.get(at));
      }
    }
    return List.copyOf(examples);
  }

  /** A rule beats the exact value even where it mends no more, as it serves records yet to come. */
  private List<Map<String, Object>> best(
      List<Map<String, Object>> steps, int index, List<Map<String, Object>> rules) {
    List<Map<String, Object>> best = steps;
    long most = passing(steps, rejects) - 1;
    for (Map<String, Object> rule : rules) {
      List<Map<String, Object>> tried = new ArrayList<>(steps);
      tried.set(index, rule);
      try {
        long mended = passing(tried, rejects);
        if (mended > most
            && passing(tried, List.of(corrected)) == 1
            && harms(tried) <= harms(steps)) {
          best = tried;
          most = mended;
        }
      } catch (Refusal unfit) {
        // The source's declared types rule this one out.
      }
    }
    return best;
  }

  private long harms(List<Map<String, Object>> steps) {
    return passing.size()
        - new Comparison(live, with(steps), passing).report(0, List.of(), List.of()).same();
  }

  /** Ids of their own keep the other steps' ids, and so their state and rejects, as they are. */
  private List<Map<String, Object>> named(List<Map<String, Object>> steps) {
    Set<String> taken =
        live.plan().stages().stream().map(Stage::id).collect(Collectors.toCollection(HashSet::new));
    List<Map<String, Object>> named = new ArrayList<>();
    for (Map<String, Object> step : steps) {
      String id = "mend";
      for (int number = 2; !taken.add(id); number++) {
        id = "mend-" + number;
      }
      Map<String, Object> own = new LinkedHashMap<>(step);
      own.put("id", id);
      named.add(own);
    }
    return named;
  }

  /** See {@link MendReport#rewired}. */
  @Nullable String rewired(List<Map<String, Object>> steps) {
    return SourceSplice.isPlain(live.flow(), source())
        ? null
        : Json.write(SourceSplice.of(live.flow(), source(), steps));
  }

  String source() {
    return Objects.requireNonNull(live.readers().of(corrected)).source().name();
  }

  private Comparison.Side with(List<Map<String, Object>> steps) {
    Flow flow = live.flow();
    if (SourceSplice.isPlain(flow, source())) {
      return side(
          flow.withSteps(
              Stream.concat(nodes(named(steps)).stream(), flow.steps().stream()).toList()));
    }
    Map<String, Object> keys = new LinkedHashMap<>(flow.node().value());
    keys.putAll(SourceSplice.of(flow, source(), named(steps)));
    return side(Flow.parse(Json.write(keys)).withBlocks(flow.blocks()));
  }

  private Comparison.Side side(Flow flow) {
    return new Comparison.Side(
        flow, Plan.compile(flow, RowSchema.UNKNOWN, environment), live.readers());
  }

  private static List<Node.Mapping> nodes(List<Map<String, Object>> steps) {
    return steps.stream().map(step -> (Node.Mapping) Documents.parse(StepText.of(step))).toList();
  }

  private static @Nullable Object afterOf(Map<?, ?> event) {
    return event.get("payload") instanceof Map<?, ?> payload
        ? payload.get("after")
        : event.get("after");
  }

  private List<Row> rowsOf(List<SourceRecord> records) {
    return records.stream().flatMap(record -> Stream.ofNullable(rowOf(record))).toList();
  }

  private @Nullable Row rowOf(SourceRecord record) {
    byte[] value = record.value();
    SourceReaders.Bound source = live.readers().of(record);
    return value != null
            && source != null
            && source.reader().value(value, record.headers()) instanceof Fields fields
        ? new Row(fields, new Origin.Numbered(record.row()))
        : null;
  }

  private DeclinedException refusal(String message) {
    return DeclinedException.refused(live.flow().name(), message);
  }
}
