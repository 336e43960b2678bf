package io.refinery.connectors.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.table.RowChange;
import io.refinery.connectors.table.TableTarget;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.workspace.HeapSorter;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One catalog, reached by REST, by JDBC, and as another engine reaches it. */
abstract class WithCatalog {
  static final TableIdentifier TABLE = TableIdentifier.of("sales", "orders");

  @TempDir Path folder;
  TestDatabase database;
  JdbcCatalog theirs;
  RestServer rest;
  IcebergConnection connection;
  final List<String> rejects = new ArrayList<>();

  @BeforeEach
  void start() throws Exception {
    database = TestDatabase.postgreSql();
    theirs = RestServer.catalogIn(database, folder);
    rest = new RestServer(theirs);
    use("rest");
  }

  @AfterEach
  void stop() throws Exception {
    if (rest != null) {
      rest.close();
      theirs.close();
    }
  }

  void use(String kind) {
    connect(kind.equals("rest") ? rest.address() : database.url() + "&warehouse=" + folder, null);
  }

  void connect(String url, String secret) {
    connection =
        (IcebergConnection) ConnectionUrls.connect("lake", Access.WRITE, "iceberg:" + url, secret);
  }

  static TableTarget target(Mode mode, String... partitionBy) {
    List<String> keys = mode == Mode.UPSERT ? List.of("id") : List.of();
    return new TableTarget(
        "sales.orders", mode, keys, Target.OnNewColumn.ADD, null, List.of(partitionBy));
  }

  /** JSON with single quotes is a row, or after a minus its delete. A minus alone truncates. */
  static RowChange change(String text) {
    String json = text.equals("-") ? "{}" : text.replaceFirst("^-", "").replace('\'', '"');
    Row row =
        new Row((Fields) new JsonRowReader().read(json.getBytes(UTF_8)), new Origin.Numbered(1));
    return new RowChange(row, text.startsWith("-"), text.equals("-"));
  }

  IcebergWrite stage(
      IcebergCatalog catalog, TableTarget target, OffsetAdvance offsets, String... changes) {
    IcebergWrite write =
        new IcebergWrite(catalog, target, RowSchema.UNKNOWN, HeapSorter::new, offsets);
    write.stage(
        Stream.of(changes).map(WithCatalog::change).toList(),
        (row, refused) ->
            rejects.add(refused.reject().column() + ": " + refused.reject().reason()));
    return write;
  }

  void write(TableTarget target, String... changes) {
    try (IcebergCatalog catalog = IcebergCatalog.forWriting(connection);
        IcebergWrite write = stage(catalog, target, null, changes)) {
      write.commit();
    }
  }

  /** What Refinery reads, as JSON with single quotes. */
  List<String> ours() {
    List<String> rows = new ArrayList<>();
    try (RowSource source = connection.read("sales.orders");
        RowCursor cursor = source.open()) {
      for (Reading next = cursor.next(); next != null; next = cursor.next()) {
        rows.add(
            source
                .asItCame((Fields) source.reader().read(((Fields) next).bytes()))
                .replace('"', '\''));
      }
    }
    return rows;
  }

  /** What Iceberg's own reader finds, without the word Record. */
  List<String> theirs(org.apache.iceberg.expressions.Expression filter) throws IOException {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table()).where(filter).build()) {
      records.forEach(record -> rows.add(record.toString().replace("Record", "")));
    }
    return rows;
  }

  List<String> theirs() throws IOException {
    return theirs(Expressions.alwaysTrue());
  }

  Table table() {
    return theirs.loadTable(TABLE);
  }

  /** Writes a data file as another engine does, without adding it to the table. */
  DataFile theirFile(FileFormat format, List<Record> records) throws IOException {
    Table table = table();
    String location =
        table.locationProvider().newDataLocation(format.addExtension(UUID.randomUUID().toString()));
    DataWriter<Record> writer =
        new org.apache.iceberg.data.GenericFileWriterFactory.Builder(table)
            .dataFileFormat(format)
            .writerProperties(Map.of("write.parquet.row-group-size-bytes", "100"))
            .build()
            .newDataWriter(
                table.encryption().encrypt(table.io().newOutputFile(location)), table.spec(), null);
    try (writer) {
      writer.write(records);
    }
    return writer.toDataFile();
  }
}
