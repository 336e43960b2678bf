package io.refinery.service.monitor;

import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.service.profile.LiveProfiles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The monitors that read a profile. Each gives null while there are no rows to go by. */
final class ProfileMeasures {
  private static final int COLUMNS_NAMED = 5;

  private ProfileMeasures() {}

  /** A breach in any of the topics is the monitor's. */
  static @Nullable Observation observe(
      Monitor monitor,
      List<String> topics,
      LiveProfiles profiles,
      Instant now,
      Consumer<Boolean> hasBaseline) {
    List<Boolean> baselines = new ArrayList<>();
    Observation worst = null;
    for (String topic : topics) {
      Observation seen = observeTopic(monitor, topic, profiles, now, baselines::add);
      if (seen != null && (worst == null || (seen.isBreach() && !worst.isBreach()))) {
        worst =
            topics.size() == 1
                ? seen
                : new Observation(seen.isBreach(), "in " + topic + ", " + seen.detail(), 0);
      }
    }
    baselines.stream().reduce(Boolean::logicalOr).ifPresent(hasBaseline);
    return worst;
  }

  private static @Nullable Observation observeTopic(
      Monitor monitor,
      String topic,
      LiveProfiles profiles,
      Instant now,
      Consumer<Boolean> hasBaseline) {
    Map<String, String> question =
        new HashMap<>(Map.of("from", now.minus(monitor.window()).toString(), "level", "basic"));
    if (monitor.type() == Monitor.Kind.NULL_SHARE) {
      ProfileReport report = profiles.find(topic, "report", question, ProfileReport.class);
      return report == null || report.rows() == 0 ? null : nullShare(monitor, report);
    }
    Monitor.Baseline baseline = monitor.baseline();
    if (baseline != null) {
      question.put("baseline_from", baseline.from() == null ? "" : baseline.from().text());
      question.put("baseline_to", baseline.to() == null ? "" : baseline.to().text());
      question.put("baseline_version", Objects.toString(baseline.version(), ""));
    }
    DriftReport drift = profiles.find(topic, "drift", question, DriftReport.class);
    if (drift != null) {
      hasBaseline.accept(drift.rowsBefore() > 0);
    }
    if (drift == null || drift.rowsBefore() == 0 || drift.rowsAfter() == 0) {
      return null;
    }
    return monitor.type() == Monitor.Kind.DRIFT
        ? drift(monitor, drift)
        : schemaChange(monitor, drift);
  }

  /** A named column that no row has is all nulls. */
  static Observation nullShare(Monitor monitor, ProfileReport report) {
    Map.Entry<String, Double> worst =
        report.columns().stream()
            .filter(column -> covers(monitor, column.name()))
            .map(column -> Map.entry(column.name(), column.nullProportion()))
            .max(Map.Entry.comparingByValue())
            .orElse(Map.entry(Objects.requireNonNullElse(monitor.column(), "every column"), 1.0));
    return new Observation(
        worst.getValue() > Observation.above(monitor),
        "%s is null in %s of %d rows; the threshold is %s"
            .formatted(
                worst.getKey(),
                Observation.share(worst.getValue()),
                report.rows(),
                Observation.share(Observation.above(monitor))),
        0);
  }

  /**
   * A column has drifted by its distribution's distance or its null share's change, if that is
   * more.
   */
  static @Nullable Observation drift(Monitor monitor, DriftReport report) {
    Stream<Map.Entry<String, Double>> compared =
        report.columns().stream()
            .map(
                column ->
                    Map.entry(
                        column.name(),
                        Math.max(DriftFigures.distance(column), DriftFigures.nullChange(column))));
    Stream<Map.Entry<String, Double>> vanished =
        report.vanishedColumns().stream()
            .filter(name -> monitor.column() != null)
            .map(name -> Map.entry(name, 1.0));
    return Stream.concat(compared, vanished)
        .filter(column -> covers(monitor, column.getKey()))
        .max(Map.Entry.comparingByValue())
        .map(
            worst ->
                new Observation(
                    worst.getValue() > Observation.above(monitor),
                    String.format(
                        Locale.ROOT,
                        "%s has drifted by %.3f; the threshold is %s",
                        worst.getKey(),
                        worst.getValue(),
                        monitor.above()),
                    0))
        .orElse(null);
  }

  static Observation schemaChange(Monitor monitor, DriftReport report) {
    List<String> changes = new ArrayList<>();
    report.newColumns().forEach(name -> changes.add(name + " is new"));
    report.vanishedColumns().forEach(name -> changes.add(name + " has vanished"));
    report.columns().stream()
        .filter(ProfileMeasures::isRetyped)
        .forEach(
            column ->
                changes.add(
                    "%s was %s and is %s"
                        .formatted(column.name(), column.typeBefore(), column.typeAfter())));
    String named = changes.stream().limit(COLUMNS_NAMED).collect(Collectors.joining(", "));
    String more =
        changes.size() > COLUMNS_NAMED ? " and " + (changes.size() - COLUMNS_NAMED) + " more" : "";
    return new Observation(
        changes.size() > Observation.above(monitor),
        changes.isEmpty() ? "the columns are as in the baseline" : named + more,
        0);
  }

  /** An empty column has no type, and prices that happen to be whole are no new schema. */
  private static boolean isRetyped(DriftReport.ColumnDrift column) {
    List<String> numbers = List.of("integer", "decimal", "double");
    return column.nullProportionBefore() < 1
        && column.nullProportionAfter() < 1
        && !column.typeBefore().equals(column.typeAfter())
        && !numbers.containsAll(List.of(column.typeBefore(), column.typeAfter()));
  }

  private static boolean covers(Monitor monitor, String column) {
    return monitor.column() == null || monitor.column().equalsIgnoreCase(column);
  }
}
