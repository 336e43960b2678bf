package io.refinery.connectors.folder;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.delimited.DelimitedLines;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of many files, one file after the other. Each is read as it would be alone, in its own
 * format, layout and encoding. They all stay open, so that every pass sees the same rows.
 */
public final class FolderSource implements RowSource {
  private static final int MOST_NOTES = 20;

  private final Folder folder;
  private final List<MemberFile> files;
  private final SharedColumns columns;
  private final RowSchema rowSchema;
  private final List<String> notes;
  private final boolean isText;
  private final List<PerShape<MemberFields.Arrangement>> arrangements = new ArrayList<>();

  /** How many records come before each file, as far as a cursor has come. */
  private final AtomicLongArray starts;

  private FolderSource(
      FileSet set, List<MemberFile> files, ReadOptions options, List<String> ofListing) {
    this.files = files;
    folder = set.folder();
    columns = new SharedColumns(set, files, options);
    isText = files.stream().allMatch(MemberFile::isText);
    rowSchema =
        new RowSchema(
            columns.settled().stream().map(TypedColumn::column).toList(),
            files.stream()
                .map(file -> file.source().rowSchema())
                .filter(each -> !each.columns().isEmpty())
                .map(RowSchema::extent)
                .max(Comparator.naturalOrder())
                .orElse(RowSchema.Extent.OPEN));
    starts = new AtomicLongArray(files.size());
    for (int index = 0; index < files.size(); index++) {
      int file = index;
      arrangements.add(new PerShape<>(shape -> arrange(file, shape)));
      starts.set(file, file == 0 ? 0 : Long.MAX_VALUE);
    }
    notes = gatherNotes(ofListing);
  }

  /**
   * Opens all files of a set.
   *
   * @param formats the format of the file of a name, or null if its content is to tell
   * @param partitioned whether folders called {@code name=value} give columns
   */
  public static RowSource open(
      FileSet set,
      Function<String, @Nullable Format> formats,
      ReadOptions options,
      boolean partitioned) {
    List<String> notes = new ArrayList<>();
    List<MemberFile> files = new ArrayList<>();
    try {
      long columns = 0;
      long room = Runtime.getRuntime().maxMemory() / Limits.HEAP_PER_FILE_COLUMN;
      for (String name : set.toRead(options.format() != null, notes::add)) {
        RowSource source = FileFormats.read(set.folder().read(name), formats.apply(name), options);
        files.add(
            MemberFile.of(
                name,
                source,
                partitioned ? PartitionNames.valuesOf(set.folder().toString(), name) : Map.of()));
        columns += source.rowSchema().columns().size();
        if (columns > room) {
          throw set.refusal(
              "the columns of its files add up to more than the %,d that this run has memory for; narrow it with a pattern, or give the run more memory",
              room);
        }
      }
      return new FolderSource(set, files, options, notes);
    } catch (RuntimeException e) {
      files.forEach(file -> file.source().close());
      throw e;
    }
  }

  private List<String> gatherNotes(List<String> ofListing) {
    List<String> all = new ArrayList<>();
    all.add(files.size() == 1 ? "1 file is read" : files.size() + " files are read");
    all.addAll(ofListing);
    Map<String, List<String>> filesByNote = new LinkedHashMap<>();
    for (int index = 0; index < files.size(); index++) {
      for (String note : files.get(index).source().notes()) {
        if (!columns.outdates(index, note)) {
          filesByNote.computeIfAbsent(note, any -> new ArrayList<>()).add(files.get(index).name());
        }
      }
    }
    all.addAll(shortened(columns.notes().stream()));
    all.addAll(
        shortened(
            filesByNote.entrySet().stream()
                .map(note -> FileSet.some(note.getValue()) + ": " + note.getKey())));
    return List.copyOf(all);
  }

  private static List<String> shortened(Stream<String> notes) {
    List<String> all = notes.toList();
    return all.size() <= MOST_NOTES
        ? all
        : Stream.concat(
                all.stream().limit(MOST_NOTES),
                Stream.of("and " + (all.size() - MOST_NOTES) + " more such notes"))
            .toList();
  }

  /** Where all files name their columns, every row has them all. Otherwise it has its own. */
  private MemberFields.Arrangement arrange(int file, Shape own) {
    Map<String, Integer> places = columns.placesIn(file);
    Map<String, Integer> fields = new LinkedHashMap<>();
    Map<String, TypedColumn> typed = new HashMap<>();
    Map<String, @Nullable String> folders = new HashMap<>();
    boolean named = rowSchema.extent() == RowSchema.Extent.NAMED;
    for (TypedColumn column : named ? columns.settled() : List.<TypedColumn>of()) {
      fields.put(column.column().name(), Shape.ABSENT);
      typed.put(column.column().name(), column);
    }
    Function<String, String> shared =
        name -> {
          Integer place = places.get(name);
          if (place == null) {
            return name;
          }
          typed.put(rowSchema.names().get(place), columns.settled().get(place));
          return rowSchema.names().get(place);
        };
    for (int field = 0; field < own.size(); field++) {
      fields.put(shared.apply(own.name(field)), field);
    }
    files
        .get(file)
        .partitions()
        .forEach(
            (name, value) -> {
              if (places.containsKey(name)) {
                fields.putIfAbsent(shared.apply(name), Shape.ABSENT);
                folders.put(shared.apply(name), value);
              }
            });
    List<String> names = List.copyOf(fields.keySet());
    return new MemberFields.Arrangement(
        named ? rowSchema.shape() : Shape.of(names),
        fields.values().stream().mapToInt(Integer::intValue).toArray(),
        names.stream().<@Nullable TypedColumn>map(typed::get).toList(),
        names.stream().<@Nullable String>map(folders::get).toList(),
        files.get(file).isText());
  }

  private Reading shared(int file, Reading reading) {
    return reading instanceof Fields own
        ? new MemberFields(file, own, arrangements.get(file).of(own.shape()))
        : reading;
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return columns.counted();
  }

  @Override
  public List<String> notes() {
    return notes;
  }

  @Override
  public RowCursor open() {
    return new FileAfterFile();
  }

  @Override
  public FieldsReader reader() {
    Map<Integer, FieldsReader> readers = new HashMap<>();
    return record -> {
      ByteSource in = new ByteSource(record);
      int file = in.count();
      return shared(
          file,
          readers
              .computeIfAbsent(file, first -> files.get(file).source().reader())
              .read(in.rest()));
    };
  }

  /** An object, as the files may differ in layout and their folders' values belong to the row. */
  @Override
  public String asItCame(Fields record) {
    Map<String, @Nullable Object> object = new Row(record, new Origin.Numbered(0)).toObject();
    if (!isText) {
      return Json.write(object);
    }
    Map<String, @Nullable String> cells = new LinkedHashMap<>();
    object.forEach((name, value) -> cells.put(name, cell(record, cells.size(), value)));
    return Json.write(cells);
  }

  /** The cell's own spelling, unless the {@link #layout} would read another value from that. */
  private @Nullable String cell(Fields record, int field, @Nullable Object value) {
    TypedColumn column = columns.settled().get(field);
    String spelling = record.spelling(field);
    Conversion conversion = column.conversion();
    if (spelling == null
        || value == null
        || conversion == null
        || value.equals(column.read(spelling))) {
      return spelling;
    } else if (value instanceof LocalDate date && !conversion.formats().isEmpty()) {
      return Values.text(conversion.formats().get(0).format(date));
    }
    String text = Values.text(value);
    return conversion.numbers() == NumberText.COMMA ? text.replace('.', ',') : text;
  }

  @Override
  public Map<String, Object> layout() {
    return isText ? DelimitedLines.describeNamedCells(columns.settled()) : Map.of();
  }

  @Override
  public Location locate(long row) {
    int low = 0;
    for (int high = files.size() - 1; low < high; ) {
      int middle = (low + high + 1) / 2;
      if (starts.get(middle) < row) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return new Location(folder + files.get(low).name(), row - starts.get(low));
  }

  @Override
  public void close() {
    files.forEach(file -> file.source().close());
  }

  private final class FileAfterFile implements RowCursor {
    private int file;
    private long records;
    private RowCursor cursor = files.get(0).source().open();

    @Override
    public @Nullable Reading next() {
      Reading reading = cursor.next();
      while (reading == null && file + 1 < files.size()) {
        cursor.close();
        starts.set(++file, records);
        cursor = files.get(file).source().open();
        reading = cursor.next();
      }
      records++;
      return reading == null ? null : shared(file, reading);
    }

    @Override
    public String text() {
      return cursor.text();
    }

    @Override
    public void close() {
      cursor.close();
    }
  }
}
