package io.refinery.runner;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.connectors.folder.Folder;
import io.refinery.connectors.folder.PartitionedSink;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.RowSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file that a flow writes whole, or with columns to partition by a folder of them. */
public record FlowOutput(FilePlace place, WriteOptions options, List<String> partitionBy) {
  private static final int LONGEST_WITHOUT_ROWS = 1 << 20;

  FlowOutput(FilePlace place, WriteOptions options) {
    this(place, options, List.of());
  }

  private static String extensionAdvice() {
    List<String> all =
        FileFormats.all().stream().flatMap(each -> each.extensions().stream().limit(1)).toList();
    return "end its name in %s or %s"
        .formatted(String.join(", ", all.subList(0, all.size() - 1)), all.get(all.size() - 1));
  }

  /** A file in place of the flow's targets. What is not a file gets JSON Lines by default. */
  static FlowOutput replacing(Path path) {
    FilePlace.Local place = new FilePlace.Local(path);
    Format format = place.formatByExtension();
    if (Files.isDirectory(path)) {
      throw new DataRefusal(path + ": this is a folder; name a file in it");
    } else if (format == null && !place.isStream()) {
      throw new DataRefusal(
          path + ": the format of this output is not known; " + extensionAdvice());
    }
    return new FlowOutput(place, WriteOptions.of(format == null ? Format.JSONL : format, true));
  }

  /** The file of one of the flow's targets. */
  public static FlowOutput of(Target target, Path flowFile, Connections connections) {
    if (target.file() == null) {
      throw new Refusal(
          target.node().span(),
          "run writes only files and tables, and with --bootstrap topics",
          "give a file in place of the targets with --output, "
              + (target.topics().isEmpty() ? "" : "name a cluster with --bootstrap, ")
              + "or publish the flow");
    }
    FilePlace place =
        FilePlace.of(target.file(), target.node(), flowFile, connections, Access.WRITE);
    Format format = target.format() == null ? place.formatByExtension() : target.format();
    if (format == null) {
      throw new Refusal(
          target.node().nearest("file").span(),
          "the format of this file is not known",
          extensionAdvice() + ", or give one of those as its format");
    }
    if (!target.partitionBy().isEmpty()
        && place instanceof FilePlace.Local local
        && local.isStream()) {
      throw new Refusal(
          target.node().nearest("file").span(), "partitions need a folder", "name one");
    }
    return new FlowOutput(place, WriteOptions.of(target, format), target.partitionBy());
  }

  /** Where rejects go by default: beside a local file, and otherwise in the current folder. */
  static Path rejects(List<FlowOutput> outputs, String flowName) {
    boolean file =
        !outputs.isEmpty()
            && outputs.get(0).place instanceof FilePlace.Local local
            && !local.isStream();
    return Path.of((file ? outputs.get(0).place.toString() : flowName) + ".rejects.jsonl");
  }

  /** Whether there is a file with more in it than a header. One that cannot be read counts. */
  boolean holdsRows() {
    if (folder() != null || (place instanceof FilePlace.Local local && local.isStream())) {
      return false;
    }
    InputFile file;
    try {
      file = place.read();
    } catch (DataRefusal missing) {
      return false;
    }
    try (file) {
      return file.size() > 0
          && (file.size() > LONGEST_WITHOUT_ROWS || !options.header() || hasRow(file));
    }
  }

  private boolean hasRow(InputFile file) {
    try (RowSource earlier = FileFormats.read(file, options.format(), ReadOptions.AS_WRITTEN);
        RowCursor rows = earlier.open()) {
      return rows.next() != null;
    } catch (DataRefusal unreadable) {
      return true;
    }
  }

  /** Whether what is written stays in one draft on this machine until the commit. */
  boolean canBeTakenBack() {
    return partitionBy.isEmpty() && place instanceof FilePlace.Local local && !local.isStream();
  }

  /** Null unless it is partitioned. */
  @Nullable Folder folder() {
    return partitionBy.isEmpty() ? null : place.folder();
  }

  RowSink open(RowSchema rowSchema) {
    Folder folder = folder();
    return folder != null
        ? new PartitionedSink(folder, options, partitionBy, rowSchema)
        : FileFormats.write(place.write(), options, rowSchema);
  }
}
