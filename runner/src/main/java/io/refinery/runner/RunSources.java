package io.refinery.runner;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowSource;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.plan.Branch;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Repeat;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The records of each of a flow's sources, by its place. A source that is not read has none. */
public final class RunSources implements AutoCloseable {
  private final List<@Nullable RowSource> sources;
  private final Map<Integer, RejectedBranches> branches = new HashMap<>();

  private final TentativeTypes types;

  public RunSources(int count) {
    this(count, new TentativeTypes(false));
  }

  RunSources(int count, TentativeTypes types) {
    this.types = types;
    sources = new ArrayList<>(Collections.nCopies(count, null));
  }

  /** For a flow that has one source. */
  public static RunSources of(RowSource only) {
    RunSources sources = new RunSources(1);
    sources.put(0, only);
    return sources;
  }

  /** For a flow that has these. */
  public static RunSources of(List<RowSource> all) {
    RunSources sources = new RunSources(all.size());
    IntStream.range(0, all.size()).forEach(place -> sources.put(place, all.get(place)));
    return sources;
  }

  /** Takes over an open source. */
  public void put(int place, RowSource source) {
    sources.set(place, source);
  }

  /** The same, for records that an earlier run rejected in these branches. */
  void putRejected(int place, RowSource source, RejectedBranches rejectedIn) {
    put(place, source);
    branches.put(place, rejectedIn);
  }

  TentativeTypes types() {
    return types;
  }

  public int size() {
    return sources.size();
  }

  /** The places of those that are read. */
  public List<Integer> places() {
    return IntStream.range(0, size()).filter(place -> sources.get(place) != null).boxed().toList();
  }

  public RowSource get(int place) {
    return requireNonNull(sources.get(place));
  }

  public List<RowSource> all() {
    return places().stream().map(this::get).toList();
  }

  public List<RowSchema> rowSchemas() {
    return sources.stream()
        .map(each -> each == null ? RowSchema.UNKNOWN : each.rowSchema())
        .toList();
  }

  /** No row of a source that is not read is ever parked, so its reader is never asked. */
  public List<FieldsReader> readers() {
    return sources.stream()
        .map(each -> each == null ? new JsonRowReader() : each.reader())
        .toList();
  }

  /** A row's record as it came, or a row that has none as it is, written as one JSON value. */
  String asItCame(Row row) {
    Fields fields = row.fields();
    return fields == null || !row.origin().isRecord()
        ? Json.write(row.toObject())
        : get(row.origin().source()).asItCame(fields);
  }

  /** For each row, the branch to which its record is held as it was rejected there, or null. */
  Function<Row, @Nullable Repeat> repeatsIn(Plan plan) {
    if (branches.values().stream().allMatch(RejectedBranches::areWhole)) {
      return row -> null;
    }
    Map<Branch, Repeat> repeats = new ConcurrentHashMap<>();
    return row -> {
      RejectedBranches own = row.origin().isRecord() ? branches.get(row.origin().source()) : null;
      return own == null
          ? null
          : repeats.computeIfAbsent(
              own.of(row.origin().row()), branch -> plan.repeat(List.of(branch)));
    };
  }

  /** The places of the targets that these records can reach. */
  Set<Integer> targetsIn(Plan plan) {
    Set<Integer> targets = new TreeSet<>();
    for (int place : places()) {
      RejectedBranches own = branches.get(place);
      (own == null ? Set.of(Branch.WHOLE) : own.distinct())
          .forEach(branch -> targets.addAll(plan.targetsOf(place, branch)));
    }
    return targets;
  }

  /** Whether the records of the source in this place come from a rejects file. */
  boolean areRejects(int place) {
    return branches.containsKey(place);
  }

  @Override
  public void close() {
    all().forEach(RowSource::close);
  }
}
