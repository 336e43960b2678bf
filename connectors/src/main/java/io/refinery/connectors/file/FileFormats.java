package io.refinery.connectors.file;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.avro.AvroContainer;
import io.refinery.connectors.avro.AvroContainerOutput;
import io.refinery.connectors.avro.AvroFileSource;
import io.refinery.connectors.avro.DerivingSink;
import io.refinery.connectors.avro.SchemaSink;
import io.refinery.connectors.delimited.DelimitedSink;
import io.refinery.connectors.delimited.DelimitedSource;
import io.refinery.connectors.excel.SheetSink;
import io.refinery.connectors.excel.SheetSource;
import io.refinery.connectors.json.JsonSink;
import io.refinery.connectors.json.JsonSource;
import io.refinery.connectors.parquet.ParquetInput;
import io.refinery.connectors.parquet.ParquetOutput;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Opens files as sources and sinks. A new format is one more case in each switch. */
public final class FileFormats {
  private static final int PROBE = 4096;

  /** A first line with zero bytes. */
  private static final Pattern BINARY = Pattern.compile("(?![\\[{])[^\r\n]*\\x00");

  private FileFormats() {}

  /** The format that a file's extension names, in whatever case, with or without .gz after it. */
  public static @Nullable Format byExtension(Path path) {
    String name = Text.lower(String.valueOf(path.getFileName())).replaceFirst("\\.gz$", "");
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".csv" -> Format.CSV;
      case ".tsv", ".tab" -> Format.TSV;
      case ".json", ".geojson" -> Format.JSON;
      case ".jsonl", ".ndjson" -> Format.JSONL;
      case ".avro" -> Format.AVRO;
      case ".parquet" -> Format.PARQUET;
      case ".xlsx" -> Format.XLSX;
      default -> null;
    };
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
  public static RowSource read(InputFile given, @Nullable Format format, ReadOptions options) {
    InputFile file = given;
    try {
      if (startsWith(file, "1f8b08")) {
        file = Gzip.unpack(file);
      }
      Format signed = bySignature(file);
      if (signed == null) {
        return readText(file, format, options);
      }
      return switch (signed) {
        case AVRO -> new AvroFileSource(file, new AvroContainer(file), options);
        case PARQUET -> new AvroFileSource(file, ParquetInput.open(file, options), options);
        default -> SheetSource.open(file, options);
      };
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** A binary format names itself in its first bytes, whatever the file is called. */
  private static @Nullable Format bySignature(InputFile file) {
    if (startsWith(file, "d0cf11e0")) {
      throw file.refusal(
          "this is an old .xls workbook, or one with a password; save it as .xlsx, without a password");
    } else if (startsWith(file, "4f626a01")) {
      return Format.AVRO;
    } else if (startsWith(file, "5041523115")) {
      // The byte after PAR1 keeps a CSV file whose first column has that name from matching.
      return Format.PARQUET;
    }
    return startsWith(file, "504b0304") ? Format.XLSX : null;
  }

  private static boolean startsWith(InputFile file, String hex) {
    byte[] signature = HexFormat.of().parseHex(hex);
    return Arrays.equals(file.start(signature.length), signature);
  }

  private static RowSource readText(InputFile file, @Nullable Format format, ReadOptions options) {
    if (format == Format.AVRO || format == Format.PARQUET || format == Format.XLSX) {
      throw file.refusal(
          "it does not start as a file of the format "
              + Text.lower(format.name())
              + " does, so it is damaged, encrypted or of another format");
    }
    TextFile text = TextFile.of(file, options.encoding());
    String beginning = text.beginning(PROBE);
    if (BINARY.matcher(beginning).lookingAt()) {
      throw file.refusal(
          "this is not text, Avro, Parquet or .xlsx; unpack it, or save it as one of those");
    }
    Format seeming =
        beginning.matches("(?s)\\s*(\\[\\s*)?(\\{\\s*[\"}]|]).*") ? Format.JSON : Format.CSV;
    Format chosen = format == null ? seeming : format;
    return chosen == Format.CSV || chosen == Format.TSV
        ? DelimitedSource.open(text, chosen, options)
        : JsonSource.open(text, chosen, options);
  }

  /** A sink that takes over the file. {@code header} is for delimited text and sheets. */
  public static RowSink write(OutputFile file, Format format, RowSchema rowSchema, boolean header) {
    return write(file, WriteOptions.of(format, header), rowSchema);
  }

  /** A sink that takes over the file. Avro and Parquet take their types from all the rows. */
  public static RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return switch (options.format()) {
      case CSV, TSV -> new DelimitedSink(file, options.delimiter(), rowSchema, options.header());
      case JSON -> new JsonSink(file, true);
      case JSONL -> new JsonSink(file, false);
      case AVRO, PARQUET ->
          new DerivingSink(
              file, options, rowSchema, schema -> write(file, options.format(), schema));
      case XLSX -> new SheetSink(file, rowSchema, options.header());
    };
  }

  /** A sink of Avro or Parquet with a record's schema, which refuses rows that do not fit it. */
  public static RowSink write(OutputFile file, Format format, Schema schema) {
    return new SchemaSink(
        file,
        schema,
        switch (format) {
          case AVRO -> new AvroContainerOutput(file, schema);
          case PARQUET -> new ParquetOutput(file, schema);
          default -> throw new IllegalArgumentException(format + " has no schema");
        });
  }
}
