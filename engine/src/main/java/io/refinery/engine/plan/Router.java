package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.PartitionTerm;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which of the targets that read one input a row goes to. */
final class Router {
  /**
   * One target's {@code when}, {@code key} and {@code topic_from}.
   *
   * @param deletesBy how it tells its rows apart, if it can delete one
   */
  record Route(
      int target,
      @Nullable Term when,
      @Nullable Term key,
      @Nullable Term topic,
      List<String> topics,
      OutputMetadata.Terms metadata,
      @Nullable TargetKey deletesBy) {

    static Route plain(int target) {
      return new Route(target, null, null, null, List.of(), OutputMetadata.Terms.NONE, null);
    }

    static Route of(int place, Target target, Scope scope) {
      if (!target.keys().isEmpty()) {
        requireColumns(namesIn(target, "keys"), "a table's key is one of its columns", scope);
      }
      if (!target.partitionBy().isEmpty() && target.table() != null) {
        requireTransforms(target, scope);
      } else if (!target.partitionBy().isEmpty()) {
        requirePartitions(target, scope);
      }
      Term when = target.when() == null ? null : Expression.read(target.when()).condition(scope);
      Term topic =
          target.topicFrom() == null ? null : Expression.read(target.topicFrom()).compile(scope);
      OutputMetadata.Terms metadata = OutputMetadata.Terms.of(target, scope);
      scope.footprints().begin();
      Term key = target.key() == null ? null : Expression.read(target.key()).compile(scope);
      return new Route(
          place,
          when,
          key,
          topic,
          target.topics(),
          metadata,
          TargetKey.of(place, target, key, scope.footprints().whole()));
    }

    private static void requirePartitions(Target target, Scope scope) {
      Span where = target.node().nearest("partition_by").span();
      if (scope.isStream()) {
        throw new Refusal(
            where,
            "a stream's files are not partitioned; only a run's or a job's are",
            "write a target with a when for each folder, or have a job partition the stream's folder");
      }
      for (Column column :
          requireColumns(
              namesIn(target, "partition_by"), "files are partitioned by columns", scope)) {
        Findings.requireKey(column, where);
        if (Set.of(Type.LIST, Type.OBJECT, Type.BYTES).contains(column.type())) {
          throw new Refusal(
              where,
              "%s is %s, which cannot name a folder"
                  .formatted(Values.quote(column.name()), Values.describe(column.type())),
              "choose another column");
        }
      }
      if (scope.rowSchema().isClosed()
          && scope.rowSchema().columns().size() == target.partitionBy().size()) {
        throw new Refusal(
            where, "these are all the columns, so the files would have none", "leave one out");
      }
    }

    private static void requireTransforms(Target target, Scope scope) {
      List<ColumnName> names = new ArrayList<>();
      for (ColumnName item : namesIn(target, "partition_by")) {
        String column = PartitionTerm.parse(item.text()).column();
        if (column.matches("(?is)(bucket|truncate)\\(.*")) {
          throw new Refusal(
              item.span(),
              "this transform takes a number and then a column",
              "write it in quotes, as in \"bucket(16, id)\"");
        }
        names.add(new ColumnName(column, item.span()));
      }
      requireColumns(names, "a table is partitioned by columns", scope);
    }

    private static List<ColumnName> namesIn(Target target, String key) {
      Node given = target.node().nearest(key);
      List<Node> items = given instanceof Node.Sequence list ? list.items() : List.of(given);
      return items.stream().map(ColumnName::read).toList();
    }

    /** The columns that a key of the target lists. None may be a field inside one. */
    private static List<Column> requireColumns(List<ColumnName> names, String rule, Scope scope) {
      List<Column> columns = scope.columns(names);
      for (ColumnName name : names) {
        if (!scope.isBlind() && scope.rowSchema().find(name.text()) == null) {
          throw new Refusal(
              name.span(),
              rule + ", and this is a field inside one",
              "give it a column first: {op: copy, column: "
                  + StepText.of(name.text())
                  + ", into: …}");
        }
      }
      return columns;
    }

    Route at(int place) {
      return new Route(place, when, key, topic, topics, metadata, deletesBy);
    }

    boolean isPlain() {
      return when == null
          && key == null
          && topic == null
          && metadata.equals(OutputMetadata.Terms.NONE);
    }
  }

  private final List<Route> routes;
  private final List<FlowEdge> edges;
  private final @Nullable List<Delivery> toAll;

  /** There is an edge for each route, or none at all where a step runs alone. */
  Router(List<Route> routes, List<FlowEdge> edges) {
    this.routes = List.copyOf(routes);
    this.edges = edges;
    toAll =
        routes.stream().allMatch(Route::isPlain)
            ? routes.stream().map(route -> new Delivery(route.target, null)).toList()
            : null;
  }

  /** Where every row goes, or null if that depends on the row. */
  @Nullable List<Delivery> toAll() {
    return toAll;
  }

  List<Integer> targets() {
    return routes.stream().map(Route::target).toList();
  }

  /** Those of its targets that can delete a row. */
  List<TargetKey> deletingKeys() {
    return routes.stream().map(Route::deletesBy).filter(Objects::nonNull).toList();
  }

  void route(Row row, DeleteRouter deleteRouter, RowListener listener) {
    List<Delivery> deliveries = toAll;
    if (deliveries == null) {
      deliveries = new ArrayList<>(routes.size());
      Reject reject;
      try {
        reject = address(row, deliveries);
      } catch (RuntimeException defect) {
        // As for a step: one record must not stop those behind it for good.
        reject =
            new Reject(Reject.TARGET, null, "a target's expression broke on this row: " + defect);
      }
      if (reject != null) {
        listener.rejected(row, reject);
        return;
      }
      deleteRouter.routed(row, edges, deliveries, listener);
    }
    if (!edges.isEmpty() && (listener.repeat(row) != null || listener.edgeCounts() != null)) {
      deliveries = cross(row, deliveries, listener);
    }
    if (deliveries.isEmpty()) {
      listener.filtered(row);
    } else {
      listener.refined(row, deliveries);
    }
  }

  private List<Delivery> cross(Row row, List<Delivery> deliveries, RowListener listener) {
    List<Delivery> crossed = new ArrayList<>(deliveries.size());
    int place = 0;
    for (Delivery delivery : deliveries) {
      while (routes.get(place).target != delivery.target()) {
        place++;
      }
      if (Traversal.crosses(row, edges.get(place), listener)) {
        crossed.add(delivery);
      }
    }
    return crossed;
  }

  /** A row that one target cannot place goes to none, so that a replay doubles nothing. */
  private @Nullable Reject address(Row row, List<Delivery> deliveries) {
    for (Route route : routes) {
      Object wanted = route.when == null ? (Object) true : route.when.evaluate(row);
      if (wanted instanceof Failure failure) {
        return reject("when", route, failure.reason());
      } else if (wanted instanceof Boolean met && met) {
        Object key = route.key == null ? null : route.key.evaluate(row);
        if (key instanceof Failure failure) {
          return reject("key", route, failure.reason());
        }
        Object chosen = route.topic == null ? null : route.topic.evaluate(row);
        if (chosen instanceof Failure failure) {
          return reject("topic_from", route, failure.reason());
        }
        String topic = chosen == null ? null : Values.text(chosen);
        if (route.topic != null && (topic == null || !route.topics.contains(topic))) {
          return reject(
              "topic_from",
              route,
              (topic == null ? "null" : Values.quote(topic)) + " is not among its topics");
        }
        Object metadata = route.metadata.evaluate(row);
        if (metadata instanceof Failure failure) {
          return reject("record", route, "its " + failure.reason());
        }
        deliveries.add(new Delivery(route.target, key, topic, (OutputMetadata) metadata));
      }
    }
    return null;
  }

  private static Reject reject(String parameter, Route route, String reason) {
    return new Reject(
        Reject.TARGET,
        null,
        "the " + parameter + " of target " + (route.target + 1) + ": " + reason);
  }
}
