package io.refinery.runner;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.envelope.EnvelopeSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.folder.FolderSource;
import io.refinery.contracts.flow.Envelope;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Source;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The file, or the folder or pattern of files, that a flow reads to its end.
 *
 * @param format that of a file whose extension names none; null where its content is to tell
 * @param isForced whether that format goes before an extension
 */
public record FlowInput(
    FilePlace place,
    @Nullable Format format,
    boolean isForced,
    ReadOptions options,
    @Nullable Envelope envelope) {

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
          place, options.format(), options.format() != null, options, source.envelope());
    }
    Path path =
        replacement != null
            ? replacement
            : source.dataset() == null ? null : datasets.get(source.dataset());
    if (path == null) {
      return null;
    }
    return new FlowInput(
        new FilePlace.Local(path),
        source.isStream() && options.format() != Format.TEXT ? null : options.format(),
        false,
        options,
        source.envelope());
  }

  /** Opens the file and passes on what reading it found. */
  public RowSource open(Consumer<String> notes) {
    return open(new TentativeTypes(false), notes);
  }

  RowSource open(TentativeTypes types, Consumer<String> notes) {
    FileSet files = place.files();
    return files == null ? read(place.read(), types, notes) : read(files, notes);
  }

  /** An envelope's rows come from inside it, where a folder's name can add nothing. */
  RowSource read(FileSet files, Consumer<String> notes) {
    return unwrapped(
        FolderSource.open(files, this::formatOf, options, envelope == null),
        envelope,
        note -> notes.accept(files + ": " + note));
  }

  private @Nullable Format formatOf(String name) {
    Format named = isForced ? null : FileFormats.byExtension(name);
    return named == null ? format : named;
  }

  RowSource read(InputFile file, TentativeTypes types, Consumer<String> notes) {
    Format known = formatOf(place.toString());
    Consumer<String> ofFile = note -> notes.accept(file.name() + ": " + note);
    return envelope == null
        ? types.read(file, known, options, ofFile)
        : unwrapped(FileFormats.read(file, known, options), envelope, ofFile);
  }

  static RowSource unwrapped(
      RowSource records, @Nullable Envelope envelope, Consumer<String> notes) {
    RowSource source = envelope == null ? records : EnvelopeSource.of(records, envelope);
    source.notes().forEach(notes);
    return source;
  }
}
