package io.refinery.connectors.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.avro.FileSchema;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file for each value of some columns, in folders called {@code name=value}. Rows are
 * sorted by folder first, so one file is open at a time. A commit replaces all earlier partitions.
 */
public final class PartitionedSink implements RowSink {
  /** Stands in the folder while it may hold files of two runs. */
  static final String UNFINISHED = "_refinery_unfinished";

  /** Tells the files that a later run may remove from all others. */
  private static final String OWN_NAME = "part-refinery";

  private final Folder folder;
  private final String fileName;
  private final WriteOptions options;
  private final List<Slot> partitionBy;
  private final RowSchema ofFiles;
  private final PerShape<Shape> rest;
  private final @Nullable FileSchema schema;
  private final Set<String> names = new TreeSet<>();
  private final List<OutputFile.Draft> drafts = new ArrayList<>();
  private List<String> earlier;
  private @Nullable Workspace workspace;
  private @Nullable Sorter byFile;

  /** Refuses a folder that holds files of anyone else. */
  public PartitionedSink(
      Folder folder, WriteOptions options, List<String> columns, RowSchema rowSchema) {
    this.folder = folder;
    this.options = options;
    fileName =
        OWN_NAME
            + FileFormats.extensionOf(options.format())
            + (Text.lower(folder.toString()).endsWith(".gz/") ? ".gz" : "");
    List<String> known =
        columns.stream()
            .map(name -> Optional.ofNullable(rowSchema.find(name)).map(Column::name).orElse(name))
            .toList();
    partitionBy = known.stream().map(Slot::new).toList();
    ofFiles = rowSchema.without(column -> known.contains(column.name()));
    rest =
        new PerShape<>(
            shape ->
                shape.keep(
                    position -> known.stream().noneMatch(name -> shape.find(name) == position)));
    // Readers take one file's types for those of all.
    schema = FileFormats.hasSchema(options.format()) ? new FileSchema(options, ofFiles) : null;
    earlier = earlierFiles();
  }

  private List<String> earlierFiles() {
    FileSet all = new FileSet(folder, "");
    List<String> found = all.entries().stream().map(FileStore.Entry::name).toList();
    for (String name : found) {
      List<String> parts = List.of(name.split("/", -1));
      int last = parts.size() - 1;
      if (!parts.get(last).startsWith(OWN_NAME + ".")
          || !parts.subList(0, last).stream().allMatch(PartitionNames::isPartition)) {
        throw all.refusal(
            "a run replaces this folder, but %s in it is no partition that Refinery wrote; move that away, or name another folder",
            name);
      }
    }
    return found;
  }

  @Override
  public void start(Workspace given) {
    workspace = given;
    byFile = given.sorter();
  }

  @Override
  public @Nullable Failure write(Row row) {
    StringBuilder path = new StringBuilder();
    for (Slot column : partitionBy) {
      Object name = PartitionNames.of(column.name(), column.get(row));
      if (name instanceof Failure failure) {
        return failure;
      }
      path.append(name).append('/');
    }
    Failure unfit = schema == null ? null : schema.add(row.copyAs(rest.of(row.shape())));
    if (unfit != null) {
      return unfit;
    }
    String name = path.append(fileName).toString();
    if (names.add(name) && names.size() > Limits.PARTITIONS) {
      throw new FileSet(folder, "")
          .refusal(
              "the rows make more than %,d partitions; partition by columns with fewer values, such as a date's month",
              Limits.PARTITIONS);
    }
    requireNonNull(byFile).add(name.getBytes(UTF_8), requireNonNull(workspace).park(row));
    return null;
  }

  @Override
  public void flush(BiConsumer<Row, Reject> rejects) {
    Schema types = schema == null ? null : schema.schema();
    try (Sorter rows = requireNonNull(byFile)) {
      for (Cursor cursor = rows.read(); cursor.hasEntry(); ) {
        byte[] name = cursor.key();
        try (OutputFile file = folder.write(new String(name, UTF_8));
            RowSink sink =
                types == null
                    ? FileFormats.write(file, options, ofFiles)
                    : FileFormats.write(file, options.format(), types)) {
          for (; cursor.hasEntry() && Arrays.equals(cursor.key(), name); cursor.advance()) {
            Row row = requireNonNull(workspace).restore(cursor.value());
            Failure failure = sink.write(row.copyAs(rest.of(row.shape())));
            if (failure != null) {
              rejects.accept(row, new Reject(Reject.TARGET, null, failure.reason()));
            }
          }
          sink.finish();
          drafts.add(file.handOver());
        }
      }
    }
  }

  @Override
  public boolean replacesRows() {
    return !earlier.isEmpty();
  }

  /**
   * Some disks take {@code a} and {@code A} for one name, so that one file would replace another.
   */
  @Override
  public void finish() {
    earlier = earlierFiles();
    Map<String, String> byFolded = new HashMap<>();
    for (String name : names) {
      String other = byFolded.putIfAbsent(Text.lower(name), name);
      if (other != null && folder.isSameFile(name, other)) {
        throw new DataFailure(
            "%s: this disk cannot tell %s from %s; put the column in one case first"
                .formatted(folder, name, other));
      }
    }
  }

  @Override
  public void commit() {
    try (OutputFile marker = folder.write(UNFINISHED)) {
      marker.finish();
      marker.commit();
    }
    // Old files go first, as a disk that ignores case may have one under a new file's name.
    earlier.stream().filter(name -> !names.contains(name)).forEach(folder::delete);
    drafts.forEach(OutputFile.Draft::commit);
    folder.delete(UNFINISHED);
  }

  @Override
  public void close() {
    drafts.forEach(OutputFile.Draft::close);
    earlier.forEach(folder::prune);
    names.forEach(folder::prune);
  }
}
