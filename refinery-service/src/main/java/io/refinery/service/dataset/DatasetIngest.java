package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.CatalogCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a file's rows to a dataset's columns. One row that does not fit refuses the whole file. */
final class DatasetIngest {
  private final String file;
  private final RowSource source;
  private final RowSchema rowSchema;
  private final List<Conversion> conversions;
  private final String fixForMisfit;

  private DatasetIngest(String file, RowSource source, RowSchema rowSchema, String fixForMisfit) {
    this.file = file;
    this.source = source;
    this.rowSchema = rowSchema;
    this.fixForMisfit = fixForMisfit;
    conversions = rowSchema.columns().stream().map(column -> Conversion.to(column.type())).toList();
  }

  /** The file's own columns become the dataset's. */
  static DatasetIngest forLoading(String file, RowSource source, ReadOptions options) {
    RowSchema rowSchema = source.rowSchema();
    if (rowSchema.columns().isEmpty()) {
      throw new DataRefusal(file + ": it has no columns; a dataset needs at least one");
    } else if (!rowSchema.isClosed()) {
      throw new DataRefusal(
          file + ": it has more different fields than the limit of " + Limits.COLUMNS);
    }
    for (Map.Entry<String, DeclaredColumn> entry : options.columns().entrySet()) {
      DeclaredColumn said = entry.getValue();
      Column column =
          require(rowSchema, entry.getKey(), file + ": it")
              .describedAs(said.meaning(), said.description());
      rowSchema = rowSchema.with(said.type() == null ? column : column.withType(said.type()));
    }
    return new DatasetIngest(
        file, source, rowSchema, "mend the row, or give the column another type");
  }

  /** The file may lack some of the dataset's columns, but not bring new ones. */
  static DatasetIngest forAdding(String file, RowSource source, RowSchema frozen) {
    Set<String> matched = new HashSet<>();
    for (String name : source.rowSchema().names()) {
      Column column = require(frozen, name, file + ": the dataset");
      if (!matched.add(column.name())) {
        throw new DataRefusal(
            file
                + ": two of its columns stand for "
                + Values.quote(column.name())
                + "; remove one");
      }
    }
    return new DatasetIngest(
        file,
        source,
        frozen,
        "mend the row, or load the dataset again with another type for the column");
  }

  private static Column require(RowSchema rowSchema, String name, String owner) {
    Column column = rowSchema.find(name);
    if (column == null) {
      throw new DataRefusal(
          owner
              + " has no column "
              + Values.quote(name)
              + "; "
              + Spelling.suggest(name, rowSchema.names()));
    }
    return column;
  }

  /** Puts the rows in Kafka, and gives what the controller needs to make them visible. */
  CommitPart upload(String name, CommitPart.Builder terms, PartStore store) throws IOException {
    try (PartStore.Draft draft = store.draft()) {
      long rows;
      try {
        rows = copyTo(draft.file());
      } catch (UnavailableException ofTable) {
        // Such as a query that its database cuts short. The server itself is well.
        throw new DataRefusal(ofTable.reason());
      }
      List<StoredColumn> columns =
          rowSchema.columns().stream().map(DatasetMetadata::freeze).toList();
      CommitPart commit =
          terms.setPart(store.put(name, draft.file(), rows)).setColumns(columns).build();
      if (!CatalogCodec.fits(commit)) {
        throw new DataRefusal(
            "the columns' names take more than 1 MB; check that the file has a header");
      }
      return commit;
    }
  }

  List<Finding> notes() {
    List<String> notes = new ArrayList<>(source.notes());
    List<String> lacking =
        rowSchema.names().stream().filter(name -> source.rowSchema().find(name) == null).toList();
    if (!lacking.isEmpty()) {
      notes.add("the new rows have no value for " + String.join(", ", lacking));
    }
    return notes.stream().map(note -> Finding.of(file + ": " + note)).toList();
  }

  /** Writes every row, and says how many there were. */
  private long copyTo(Path part) throws IOException {
    PerShape<int[]> columns =
        new PerShape<>(shape -> shape.names().stream().mapToInt(rowSchema.shape()::find).toArray());
    long number = 0;
    try (RowCursor cursor = source.open();
        PartFile.Writer writer = new PartFile.Writer(part)) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        number++;
        if (reading instanceof Reading.Unreadable fault) {
          throw refusal(
              number,
              Values.quote(cursor.text()),
              fault.reason(),
              "a dataset must be whole, so mend or remove the row");
        }
        Fields fields = (Fields) reading;
        copy(new Row(fields, new Origin.Numbered(number)), columns.of(fields.shape()), writer);
        writer.endRow(fields.isText());
      }
    }
    return number;
  }

  private void copy(Row row, int[] columns, PartFile.Writer writer) {
    for (int position = 0; position < columns.length; position++) {
      Object value = convert(row, position, conversions.get(columns[position]));
      if (value instanceof Failure failure) {
        String column = "column " + Values.quote(row.shape().name(position));
        throw refusal(row.origin().row(), column, failure.reason(), fixForMisfit);
      }
      writer.cell(columns[position], value, spelling(row, position, value));
    }
  }

  /** A cell's value in its column's type, or a {@link Failure}. */
  static @Nullable Object convert(Row row, int position, Conversion conversion) {
    return conversion.apply(
        conversion.type() == Type.STRING ? row.text(position) : row.get(position));
  }

  /** How a cell was spelt, where that says more than the value that is stored for it. */
  static @Nullable String spelling(Row row, int position, @Nullable Object value) {
    String text = row.text(position);
    String spelling = text == null ? row.spelling(position) : text;
    return value != null && Values.text(value).equals(spelling) ? null : spelling;
  }

  private DataRefusal refusal(long row, String where, String reason, String fix) {
    return new DataRefusal(file + ": row " + row + ", " + where + ": " + reason + "; " + fix);
  }
}
