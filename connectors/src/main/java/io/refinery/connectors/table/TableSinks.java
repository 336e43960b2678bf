package io.refinery.connectors.table;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one run writes, all or nothing. Those behind one JDBC URL share a transaction.
 */
public final class TableSinks implements AutoCloseable {
  private record Session(JdbcConnection connection, Database database, StagedDdl staging) {}

  private final Connections connections;
  private final List<TableSet> read = new ArrayList<>();
  private final Consumer<String> notes;
  private final Map<String, Session> sessions = new LinkedHashMap<>();
  private final Map<TableSink, Session> sinks = new LinkedHashMap<>();
  private final List<RowSink> inCatalogs = new ArrayList<>();
  private final List<TableSet> written = new ArrayList<>();
  private boolean prepared;
  private boolean committed;

  /** The run's source, if it is at hand, may not be a target too. */
  public TableSinks(Connections connections, @Nullable RowSource source, Consumer<String> notes) {
    this.connections = connections;
    this.notes = notes;
    if (source != null) {
      keepApartFrom(source);
    }
  }

  /** Takes in another of the run's sources. */
  public void keepApartFrom(RowSource source) {
    if (source instanceof TableSource table) {
      read.add(table.footprint());
    } else if (source instanceof TableCatalog.TableRows rows) {
      read.add(TableSet.of(rows.catalog(), rows.table()));
    }
  }

  /** Checks a target against its table, and changes nothing yet. */
  public RowSink open(Target target, RowSchema rowSchema) {
    TableConnection found = connections.require(target.node(), TableConnection.class, Access.WRITE);
    requireOptions(target, found);
    if (found instanceof TableCatalog catalog) {
      claim(target, TableSet.of(catalog, target.name()));
      RowSink sink = catalog.write(TableTarget.of(target), rowSchema, notes);
      inCatalogs.add(sink);
      return sink;
    }
    JdbcConnection connection = (JdbcConnection) found;
    Session session = sessions.computeIfAbsent(connection.url(), url -> connect(connection));
    TableSink sink = new TableSink(this, session.database, TableTarget.of(target), rowSchema);
    TableSet footprint = sink.check(notes);
    session.database.rollback();
    claim(target, footprint);
    sinks.put(sink, session);
    return sink;
  }

  /** Refuses the options that are for another kind of table. It asks no server. */
  public static void requireOptions(Target target, TableConnection connection) {
    for (String option : List.of("partition_by", "roll")) {
      if (target.node().get(option) != null && !(connection instanceof TableCatalog)) {
        throw new Refusal(
            target.node().nearest(option).span(),
            "\"" + option + "\" is for a file or an Iceberg table",
            "remove it");
      }
    }
  }

  private void claim(Target target, TableSet footprint) {
    Span at = target.node().nearest("table").span();
    if (read.stream().anyMatch(footprint::overlaps)) {
      throw new Refusal(at, "this table is also the source", "write to another table");
    } else if (written.stream().anyMatch(footprint::overlaps)) {
      throw new Refusal(
          at, "this table is a target twice", "keep one, and join their when conditions with or");
    }
    written.add(footprint);
  }

  private static Session connect(JdbcConnection connection) {
    Database database = Database.forWriting(connection);
    return new Session(connection, database, new StagedDdl(database));
  }

  /** Every definition comes before any row is touched, as on MariaDB it commits. */
  void prepare() {
    if (!prepared) {
      prepared = true;
      sinks.forEach((sink, session) -> sink.define(session.staging, notes));
      // Tables that refer to others are listed after them, and so are emptied before them.
      List<TableSink> backwards = new ArrayList<>(sinks.keySet());
      Collections.reverse(backwards);
      backwards.forEach(TableSink::empty);
    }
  }

  public void commit() {
    if (!sinks.isEmpty() && !prepared) {
      throw new IllegalStateException("the sinks were not flushed");
    } else if (!committed) {
      committed = true;
      inCatalogs.forEach(RowSink::commit);
      sessions.values().forEach(session -> session.staging.commit());
    }
  }

  @Override
  public void close() {
    inCatalogs.forEach(RowSink::close);
    sessions.values().forEach(session -> session.staging.close(session.connection));
  }
}
