package io.refinery.connectors.file;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Opens files as sources and sinks, each by its {@link FileFormat}. */
public final class FileFormats {
  private static final int PROBE = 4096;

  /** A first line with zero bytes. */
  private static final Pattern BINARY = Pattern.compile("(?![\\[{])[^\r\n]*\\x00");

  private static final List<FileFormat> ALL = load();

  private FileFormats() {}

  private static List<FileFormat> load() {
    List<FileFormat> all = new ArrayList<>();
    for (FileFormat format :
        ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader())) {
      all.add(format);
    }
    return List.copyOf(all);
  }

  public static List<FileFormat> all() {
    return ALL;
  }

  /** Null for a format that only topics have. */
  public static @Nullable FileFormat find(Format format) {
    for (FileFormat each : ALL) {
      if (each.format() == format) {
        return each;
      }
    }
    return null;
  }

  private static FileFormat of(Format format) {
    FileFormat found = find(format);
    if (found == null) {
      throw new DataRefusal(Text.lower(format.name()) + " is a format of topics, not of files");
    }
    return found;
  }

  public static boolean hasSchema(Format format) {
    return find(format) instanceof FileFormat.WithSchema;
  }

  /** The format that a file's extension names, in whatever case, with or without .gz after it. */
  public static @Nullable Format byExtension(Path path) {
    return byExtension(String.valueOf(path.getFileName()));
  }

  public static String extensionOf(Format format) {
    return of(format).extensions().stream().findFirst().orElse(".txt");
  }

  /** The same for a name that need not be a path here. */
  public static @Nullable Format byExtension(String file) {
    String name = Text.lower(file).replaceFirst("\\.gz$", "");
    String extension = name.substring(Math.max(0, name.lastIndexOf('.')));
    for (FileFormat each : ALL) {
      if (each.extensions().contains(extension)) {
        return each.format();
      }
    }
    return null;
  }

  /**
   * Opens a file in the options' format, or else its extension's, or else the one it looks like.
   */
  public static RowSource read(Path path, ReadOptions options) {
    return read(path, options.format() == null ? byExtension(path) : options.format(), options);
  }

  /** Opens a file and finds its columns. A null format is found from the content. */
  public static RowSource read(Path path, @Nullable Format format, ReadOptions options) {
    return read(InputFile.open(path), format, options);
  }

  /** The same, for a file that is open already. The source takes it over. */
  public static RowSource read(InputFile file, @Nullable Format format, ReadOptions options) {
    return read(file, format, options, false);
  }

  /** The same, for a caller that can start again: see {@link RowSource#isTentative}. */
  public static RowSource readTentatively(
      InputFile file, @Nullable Format format, ReadOptions options) {
    return read(file, format, options, true);
  }

  private static RowSource read(
      InputFile given, @Nullable Format format, ReadOptions options, boolean tentatively) {
    InputFile file = given;
    try {
      if (startsWith(file, "1f8b08")) {
        file = Gzip.unpack(file);
      }
      if (startsWith(file, "d0cf11e0")) {
        throw file.refusal(
            "this is an old .xls workbook, or one with a password; save it as .xlsx, without a password");
      }
      for (FileFormat each : ALL) {
        if (each instanceof FileFormat.Binary binary && startsWith(file, binary.signature())) {
          return binary.read(file, options);
        }
      }
      return readText(file, format, options, tentatively);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private static boolean startsWith(InputFile file, String hex) {
    byte[] signature = HexFormat.of().parseHex(hex);
    return Arrays.equals(file.start(signature.length), signature);
  }

  private static RowSource readText(
      InputFile file, @Nullable Format format, ReadOptions options, boolean tentatively) {
    if (format != null && of(format) instanceof FileFormat.Binary) {
      throw file.refusal(
          file.size() == 0
              ? "the file is empty"
              : "it does not start as a file of the format "
                  + Text.lower(format.name())
                  + " does, so it is damaged, encrypted or of another format");
    }
    TextFile text = TextFile.of(file, options.encoding());
    String beginning = text.beginning(PROBE);
    if (BINARY.matcher(beginning).lookingAt()) {
      throw file.refusal(
          "this is not text, Avro, Parquet or .xlsx; unpack it, or save it as one of those");
    }
    FileFormat.Textual chosen =
        (FileFormat.Textual) of(format == null ? byContent(beginning) : format);
    return tentatively ? chosen.readTentatively(text, options) : chosen.read(text, options);
  }

  private static Format byContent(String beginning) {
    for (FileFormat each : ALL) {
      if (each instanceof FileFormat.Textual textual && textual.resembles(beginning)) {
        return each.format();
      }
    }
    return Format.CSV;
  }

  /** A sink that takes over the file. {@code header} is for delimited text and sheets. */
  public static RowSink write(OutputFile file, Format format, RowSchema rowSchema, boolean header) {
    return write(file, WriteOptions.of(format, header), rowSchema);
  }

  /** A sink that takes over the file. Avro and Parquet take their types from all the rows. */
  public static RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return of(options.format()).write(file, options, rowSchema);
  }

  /** For a format that {@link #hasSchema}: a sink that refuses rows that do not fit this one. */
  public static RowSink write(OutputFile file, Format format, Schema schema) {
    return ((FileFormat.WithSchema) of(format)).write(file, schema);
  }
}
