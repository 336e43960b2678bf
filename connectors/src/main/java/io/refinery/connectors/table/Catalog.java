package io.refinery.connectors.table;

import static java.util.stream.Collectors.joining;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.table.Dialect.Question;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas, tables and columns of a database. */
public final class Catalog {
  private final Database database;

  public Catalog(Database database) {
    this.database = database;
  }

  /** The schemas, less the database's own. */
  public List<String> schemas() {
    return database.ask(Question.SCHEMAS).stream()
        .filter(schema -> !database.dialect().systemSchemas().contains(schema))
        .toList();
  }

  /** The tables and views. */
  public List<TableName> tables(String schema) {
    return database.ask(Question.TABLES, schema).stream()
        .map(name -> new TableName(schema, name))
        .toList();
  }

  public List<TableColumn> columns(TableName table) {
    List<List<String>> facts = database.askAbout(table, Question.COLUMNS);
    List<Database.ResultColumn> types =
        database.describe(select(table, facts.stream().map(row -> row.get(0))), "table " + table);
    List<TableColumn> columns = new ArrayList<>();
    for (List<String> row : facts) {
      columns.add(
          new TableColumn(
              row.get(0),
              row.get(1),
              types.get(columns.size()).type(),
              row.get(2).equals("1"),
              row.get(3).equals("1"),
              row.get(4).equals("1"),
              row.get(5).isEmpty() ? null : row.get(5)));
    }
    return columns;
  }

  /** The table that a flow means by this name, or a {@link DataRefusal} if there is none. */
  public TableName require(String written) {
    TableName table = existing(written);
    if (table != null) {
      return table;
    }
    TableName wanted = place(written);
    String fix = Spelling.suggest(wanted.name(), database.ask(Question.TABLES, wanted.schema()));
    throw new DataRefusal(database + " has no table " + wanted + (fix == null ? "" : "; " + fix));
  }

  /** The schema in which a table is, or would be made. */
  public String schemaOf(String written) {
    TableName table = existing(written);
    return (table == null ? place(written) : table).schema();
  }

  String select(TableName table, Stream<String> columns) {
    return columns
        .map(database::quote)
        .collect(joining(", ", "SELECT ", " FROM " + database.quote(table)));
  }

  Table read(TableName table) {
    return new Table(table, columns(table));
  }

  /** A dot parts the schema from the name, unless only a table with that dot in its name exists. */
  @Nullable TableName existing(String written) {
    TableName table = existing(TableName.parts(written));
    return table == null && written.contains(".") ? existing(List.of(written)) : table;
  }

  @Nullable TableName existing(List<String> parts) {
    List<String> schemas = schemasOf(parts);
    List<TableName> tables = schemas.stream().flatMap(schema -> tables(schema).stream()).toList();
    return match(parts.get(parts.size() - 1), tables, TableName::name);
  }

  /** Where a table of this name would be made. */
  TableName place(String written) {
    List<String> parts = TableName.parts(written);
    List<String> schemas = schemasOf(parts);
    if (!schemas.isEmpty()) {
      return new TableName(schemas.get(0), parts.get(parts.size() - 1));
    }
    throw new DataRefusal(
        parts.size() == 1
            ? database + " has no default schema; write the table as schema.name"
            : "%s has no schema %s; create it, or put a name that holds a dot in double quotes"
                .formatted(database, Values.quote(parts.get(0))));
  }

  private List<String> schemasOf(List<String> parts) {
    return parts.size() == 1
        ? database.ask(Question.SEARCH_PATH)
        : Stream.ofNullable(match(parts.get(0), database.ask(Question.SCHEMAS), name -> name))
            .toList();
  }

  /** An exact match, or else the only one without regard to case. */
  private <T> @Nullable T match(String name, List<T> known, Function<T, String> nameOf) {
    String folded = Text.fold(name);
    List<T> alike =
        known.stream().filter(each -> Text.fold(nameOf.apply(each)).equals(folded)).toList();
    Optional<T> exact = alike.stream().filter(each -> nameOf.apply(each).equals(name)).findFirst();
    if (exact.isEmpty() && alike.stream().map(nameOf).distinct().count() > 1) {
      throw new DataRefusal(
          "%s: %s could be any of %s; write it in the case of one"
              .formatted(database, Values.quote(name), alike));
    }
    return exact.orElse(alike.isEmpty() ? null : alike.get(0));
  }
}
