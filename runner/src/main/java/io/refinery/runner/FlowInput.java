package io.refinery.runner;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Source;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The file that a flow reads when it runs without a server.
 *
 * @param format null where it is to be found from the content
 */
public record FlowInput(Path path, @Nullable Format format, ReadOptions options) {

  /** The file that stands for the flow's source, or null if there is none. */
  public static @Nullable FlowInput of(
      Flow flow, Path flowFile, @Nullable Path replacement, Map<String, Path> datasets) {
    Source source = flow.source();
    ReadOptions options = source.options();
    if (replacement == null && source.file() != null) {
      Path path = beside(flowFile, source.file(), source.node());
      return new FlowInput(
          path,
          options.format() == null ? FileFormats.byExtension(path) : options.format(),
          options);
    }
    Path path =
        replacement != null
            ? replacement
            : source.dataset() == null ? null : datasets.get(source.dataset());
    if (path == null) {
      return null;
    }
    Format named = FileFormats.byExtension(path);
    return new FlowInput(
        path, named != null || source.isStream() ? named : options.format(), options);
  }

  /** Opens the file and passes on what reading it found. */
  public RowSource open(Consumer<String> notes) {
    RowSource source = FileFormats.read(path, format, options);
    source.notes().forEach(note -> notes.accept(path + ": " + note));
    return source;
  }

  /** Where the {@code file} of a source or target leads. */
  static Path beside(Path flowFile, String file, Node.Mapping node) {
    try {
      return flowFile.resolveSibling(file);
    } catch (InvalidPathException e) {
      throw new Refusal(
          node.nearest("file").span(), "no file can have this name here: " + e.getReason(), null);
    }
  }
}
