package io.refinery.connectors.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.engine.row.Fields;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Iceberg's own writers wrote, as Refinery reads it. */
class IcebergReadingIT extends WithCatalog {
  private static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, "id", Types.IntegerType.get()),
          NestedField.optional(2, "name", Types.StringType.get()),
          NestedField.optional(3, "gone", Types.StringType.get()));

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void leavesOutDeletedRowsAndFollowsRenamedColumns(int version) throws IOException {
    theirs.buildTable(TABLE, SCHEMA).withProperty("format-version", "" + version).create();
    DataFile parquet = theirFile(FileFormat.PARQUET, records(0, 300));
    assertThat(parquet.splitOffsets()).hasSizeGreaterThan(1);
    table().newAppend().appendFile(parquet).commit();
    table().newAppend().appendFile(theirFile(FileFormat.AVRO, records(300, 303))).commit();
    table()
        .newRowDelta()
        .addDeletes(positions(version, parquet, 0, 250))
        .addDeletes(equalTo("g7", "g301"))
        .commit();
    table().newAppend().appendFile(theirFile(FileFormat.PARQUET, records(7, 8))).commit();
    table().updateSchema().renameColumn("name", "title").deleteColumn("gone").commit();
    table()
        .updateSchema()
        .addColumn("name", Types.LongType.get())
        .updateColumn("id", Types.LongType.get())
        .commit();

    assertThat(ours())
        .isEqualTo(
            IntStream.concat(
                    IntStream.range(1, 303).filter(id -> id != 7 && id != 250 && id != 301),
                    IntStream.of(7))
                .mapToObj(id -> "{'id':%d,'title':'n%d','name':null}".formatted(id, id))
                .toList());
  }

  @Test
  void everyPassSeesTheSnapshotOfItsOpening() {
    write(target(Mode.INSERT), "{'id':1}");
    try (RowSource source = connection.read("sales.ORDERS")) {
      write(target(Mode.OVERWRITE), "{'id':2}");
      try (RowCursor cursor = source.open()) {
        assertThat(((Fields) cursor.next()).value(0)).isEqualTo(1L);
        assertThat(cursor.next()).isNull();
      }
    }
    assertThat(ours()).containsExactly("{'id':2}");
    assertThatThrownBy(() -> connection.read("sales.order"))
        .hasMessageContaining("did you mean sales.orders?");
  }

  private static List<Record> records(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            id -> GenericRecord.create(SCHEMA).copy("id", id, "name", "n" + id, "gone", "g" + id))
        .toList();
  }

  private OutputFileFactory files(FileFormat format) {
    return OutputFileFactory.builderFor(table(), 1, 1).format(format).build();
  }

  private DeleteFile positions(int version, DataFile file, int... rows) throws IOException {
    PartitionSpec spec = table().spec();
    if (version == 3) {
      BaseDVFileWriter vector = new BaseDVFileWriter(files(FileFormat.PUFFIN), path -> null);
      IntStream.of(rows).forEach(row -> vector.delete(file.location(), row, spec, null));
      vector.close();
      return vector.result().deleteFiles().get(0);
    }
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table())
            .build()
            .newPositionDeleteWriter(files(FileFormat.PARQUET).newOutputFile(), spec, null);
    IntStream.of(rows)
        .forEach(row -> writer.write(PositionDelete.<Record>create().set(file.location(), row)));
    writer.close();
    return writer.toDeleteFile();
  }

  private DeleteFile equalTo(String... values) throws IOException {
    Schema key = SCHEMA.select("gone");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table())
            .equalityDeleteRowSchema(key)
            .equalityFieldIds(new int[] {3})
            .build()
            .newEqualityDeleteWriter(
                files(FileFormat.PARQUET).newOutputFile(), table().spec(), null);
    Stream.of(values).forEach(value -> writer.write(GenericRecord.create(key).copy("gone", value)));
    writer.close();
    return writer.toDeleteFile();
  }
}
