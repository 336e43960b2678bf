package io.refinery.service.sink;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.avro.SchemaDerivation;
import io.refinery.connectors.avro.SeriesSchema;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.connectors.registry.AvroWireSchema;
import io.refinery.connectors.registry.SchemaProposal;
import io.refinery.connectors.table.TableSinks;
import io.refinery.connectors.typed.ColumnList;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSink;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.service.connection.ProjectConnections;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamTarget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Checks a flow's table, file and connector targets at publish, and settles their columns. */
public final class SinkCheck {
  /** Every other request waits for the controller meanwhile. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final ProjectConnections connections;
  private final List<FrozenSink> frozen = new ArrayList<>();
  private final List<Problem> notes = new ArrayList<>();

  /**
   * Throws a {@link Refusal}. It changes no table and no folder.
   *
   * @param schemas those of the sources that lead to a target, newest first
   */
  public SinkCheck(
      FlowVersion version,
      Plan plan,
      Supplier<OutputSampler> rehearsal,
      Function<StreamTarget, List<Schema>> schemas,
      ProjectConnections connections) {
    this.connections = connections;
    Map<Target, RowSchema> tables = new LinkedHashMap<>();
    for (StreamTarget stream : version.targets()) {
      Target target = stream.definition();
      RowSchema rowSchema = plan.rowSchema(stream.place());
      if (!target.hasSink()) {
        continue;
      } else if (frozen.stream().anyMatch(other -> other.getTopic().equals(target.topic()))) {
        throw new Refusal(
            target.node().span(),
            "\"" + target.name() + "\" is a target twice, so rows would be doubled",
            target.connector() == null
                ? "keep one, and join their when conditions with or"
                : "give each another name in its settings");
      }
      String schema = null;
      if (target.file() != null && isTyped(WriteOptions.ofFolder(target).format())) {
        schema =
            schemaOf(
                target, rowSchema, rehearsal.get().rows(stream.place()), schemas.apply(stream));
      }
      FrozenSink sink = new FrozenSink(target.topic(), ColumnList.write(rowSchema), schema);
      requireSettings(new Sink(target, sink, version.flow().project(), true));
      frozen.add(sink);
      if (target.table() != null) {
        tables.put(target, rowSchema);
      }
    }
    checkTables(tables);
  }

  public List<FrozenSink> frozen() {
    return frozen;
  }

  public List<Problem> notes() {
    return notes;
  }

  private static boolean isTyped(Format format) {
    return FileFormats.hasSchema(format);
  }

  private @Nullable String schemaOf(
      Target target, RowSchema rowSchema, List<Row> rows, List<Schema> schemas) {
    if (rows.isEmpty() && !rowSchema.isClosed()) {
      note(
          target,
          "nothing is known of the source yet, so the first rows settle the schema of "
              + target.name());
      return null;
    }
    Schema schema =
        new SchemaDerivation(SeriesSchema.NAME, rowSchema, rows, schemas)
            .schema(target.description());
    note(
        target,
        target.name()
            + " is written with "
            + SchemaProposal.listing(new AvroWireSchema(schema), null));
    return schema.toString();
  }

  private void requireSettings(Sink sink) {
    Target target = sink.target();
    try {
      if (target.table() != null) {
        TableSinks.requireOptions(
            target, connections.require(target.node(), TableConnection.class, Access.WRITE));
      } else if (target.file() != null) {
        connections.file(target.node(), target.file().replaceFirst("/+$", ""), Access.WRITE);
      }
      SinkSettings.of(sink, 1, connections);
    } catch (DataRefusal refusal) {
      throw new Refusal(target.node().span(), String.valueOf(refusal.getMessage()), null);
    }
  }

  /** A database that is away is no reason to refuse: the sink checks again before it writes. */
  private void checkTables(Map<Target, RowSchema> tables) {
    if (tables.isEmpty()) {
      return;
    }
    Target first = tables.keySet().iterator().next();
    FutureTask<Boolean> check = new FutureTask<>(() -> compare(tables), true);
    Thread thread = new Thread(check, "refinery-table-check");
    thread.setDaemon(true);
    thread.start();
    try {
      check.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw refusal;
      } else if (!(e.getCause() instanceof DataFailure away)) {
        throw new IllegalStateException(e);
      } else {
        note(first, "the tables are not checked yet: " + away.getMessage());
      }
    } catch (TimeoutException e) {
      note(first, "the tables are not checked yet, as a database is slow to answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private void compare(Map<Target, RowSchema> targets) {
    try (TableSinks tables = new TableSinks(connections, null, note -> {})) {
      for (Map.Entry<Target, RowSchema> table : targets.entrySet()) {
        Target target = table.getKey();
        try {
          tables.open(target, table.getValue());
        } catch (DataRefusal mismatch) {
          throw new Refusal(
              target.node().nearest("table").span(), String.valueOf(mismatch.getMessage()), null);
        }
      }
    }
  }

  private void note(Target target, String message) {
    notes.add(new Problem(target.node().span(), message, null));
  }
}
