package io.refinery.connectors.file;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.delimited.DelimitedSink;
import io.refinery.connectors.delimited.DelimitedSource;
import io.refinery.connectors.json.JsonSink;
import io.refinery.connectors.json.JsonSource;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Heading;
import io.refinery.engine.value.Text;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens files as sources and sinks. A new format is one more case in each switch. */
public final class FileFormats {
  private static final int PROBE = 4096;

  /** Zip, as in .xlsx; gzip; or a first line with zero bytes. */
  private static final Pattern BINARY =
      Pattern.compile("PK\\x03\\x04|\\x1F\\\\x8B|(?![\\[{])[^\r\n]*\\x00");

  private FileFormats() {}

  /** The format that a file's extension names, in whatever case. */
  public static @Nullable Format byExtension(Path path) {
    String name = Text.lower(String.valueOf(path.getFileName()));
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".csv" -> Format.CSV;
      case ".tsv", ".tab" -> Format.TSV;
      case ".json", ".geojson" -> Format.JSON;
      case ".jsonl", ".ndjson" -> Format.JSONL;
      default -> null;
    };
  }

  /**
   * Opens a file in the options' format, or else its extension's, or else the one it looks like.
   */
  public static RowSource read(Path path, ReadOptions options) {
    return read(path, options.format() == null ? byExtension(path) : options.format(), options);
  }

  /** Reads the file once through, to find its columns. A null format is found from the content. */
  public static RowSource read(Path path, @Nullable Format format, ReadOptions options) {
    return read(InputFile.open(path), format, options);
  }

  /** The same, for a file that is open already. The source takes it over. */
  public static RowSource read(InputFile file, @Nullable Format format, ReadOptions options) {
    try {
      TextFile text = TextFile.of(file, options.encoding());
      String beginning = text.beginning(PROBE);
      if (BINARY.matcher(beginning).lookingAt()) {
        throw file.refusal("this is not text; unpack it, or save it as CSV, JSON or JSON Lines");
      }
      Format seeming =
          beginning.matches("(?s)\\s*(\\[\\s*)?(\\{\\s*[\"}]|]).*") ? Format.JSON : Format.CSV;
      Format chosen = format == null ? seeming : format;
      return switch (chosen) {
        case CSV, TSV -> DelimitedSource.open(text, chosen, options);
        case JSON, JSONL -> JsonSource.open(text, chosen, options);
        case AVRO ->
            throw file.refusal("avro is a format for topics; a file is csv, tsv, json or jsonl");
      };
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** A sink that takes over the file. {@code header} is for delimited text. */
  public static RowSink write(OutputFile file, Format format, Heading heading, boolean header) {
    return switch (format) {
      case CSV -> new DelimitedSink(file, ',', heading, header);
      case TSV -> new DelimitedSink(file, '\t', heading, header);
      case JSON -> new JsonSink(file, true);
      case JSONL -> new JsonSink(file, false);
      case AVRO -> {
        file.close();
        throw new DataRefusal("avro is a format for topics; a file is csv, tsv, json or jsonl");
      }
    };
  }
}
