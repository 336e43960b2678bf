package io.refinery.runner;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.envelope.EnvelopeSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.flow.Envelope;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Source;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The file that a flow reads to its end.
 *
 * @param format null where it is to be found from the content
 */
public record FlowInput(
    FilePlace place, @Nullable Format format, ReadOptions options, @Nullable Envelope envelope) {

  /** The file that stands for a source, or null if there is none. */
  public static @Nullable FlowInput of(
      Source source,
      Path flowFile,
      @Nullable Path replacement,
      Map<String, Path> datasets,
      Connections connections) {
    ReadOptions options = source.options();
    if (replacement == null && source.file() != null) {
      FilePlace place =
          FilePlace.of(source.file(), source.node(), flowFile, connections, Access.READ);
      return new FlowInput(
          place,
          options.format() == null ? place.formatByExtension() : options.format(),
          options,
          source.envelope());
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
        new FilePlace.Local(path),
        named != null || (source.isStream() && options.format() != Format.TEXT)
            ? named
            : options.format(),
        options,
        source.envelope());
  }

  /** Opens the file and passes on what reading it found. */
  public RowSource open(Consumer<String> notes) {
    return read(place.read(), notes);
  }

  RowSource read(InputFile file, Consumer<String> notes) {
    return unwrapped(
        FileFormats.read(file, format, options),
        envelope,
        note -> notes.accept(file.name() + ": " + note));
  }

  static RowSource unwrapped(
      RowSource records, @Nullable Envelope envelope, Consumer<String> notes) {
    RowSource source = envelope == null ? records : EnvelopeSource.of(records, envelope);
    source.notes().forEach(notes);
    return source;
  }
}
