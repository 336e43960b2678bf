package io.refinery.cli.input;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.HeaderLines;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A source's options as flags, for commands that read a file without a flow. */
public class SourceFlags {
  /** For a command that has no {@code --column} of its own. */
  public static final class WithColumn extends SourceFlags {
    @Option(names = "--column", paramLabel = "NAME=TYPE", description = "The same as --columns.")
    void column(Map<String, Type> types) {
      super.columns.putAll(types);
    }
  }

  @Option(
      names = "--format",
      description =
          "csv, tsv, json, jsonl, avro, parquet, xlsx or text; by default, the extension's.")
  private @Nullable Format format;

  @Option(names = "--columns", paramLabel = "NAME=TYPE", description = "A column's type.")
  private Map<String, Type> columns = new LinkedHashMap<>();

  @Option(names = "--types", description = "lock_typed (the default), infer or lock_all.")
  private ReadOptions.@Nullable Inference types;

  @Option(
      names = "--nulls",
      split = ",",
      paramLabel = "TEXT",
      description = "Texts that stand for null.")
  private @Nullable List<String> nulls;

  @Option(names = "--delimiter", description = "The text between cells, or tab.")
  private @Nullable String delimiter;

  @Option(names = "--quote", description = "The character around cells, or empty for none.")
  private @Nullable String quote;

  @Option(names = "--header", description = "true, false, or how many lines the header takes.")
  private @Nullable String header;

  @Option(
      names = "--skip",
      paramLabel = "LINES",
      description = "How many lines stand above the header.")
  private @Nullable Integer skip;

  @Option(
      names = "--footer",
      paramLabel = "LINES",
      description = "How many lines follow the last row.")
  private @Nullable Integer footer;

  @Option(names = "--encoding", description = "The encoding, such as utf-8 or windows-1252.")
  private @Nullable String encoding;

  @Option(names = "--sheet", description = "A workbook's sheet, by name or by number from 1.")
  private @Nullable String sheet;

  @Option(names = "--range", description = "The cells that hold the table, such as B3:F200.")
  private @Nullable String range;

  @Option(names = "--pad", description = "Fills rows that have too few cells with nulls.")
  private @Nullable Boolean pad;

  @Option(
      names = "--records",
      paramLabel = "PATH",
      description = "The list in a JSON object that holds the rows, such as data.items.")
  private @Nullable String records;

  public ReadOptions options() {
    Map<String, DeclaredColumn> declared = new LinkedHashMap<>();
    columns.forEach((name, type) -> declared.put(name, new DeclaredColumn(type, null, null)));
    return new ReadOptions(
        format,
        declared,
        types,
        nulls,
        delimiter,
        quote,
        headerLines(),
        skip,
        footer,
        encoding,
        sheet,
        range,
        pad,
        records);
  }

  /** The options that were given, as a source in a flow has them. */
  public Map<String, Object> written() {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    Map<String, String> declared = new LinkedHashMap<>();
    columns.forEach((name, type) -> declared.put(name, type.toString()));
    all.put("format", format == null ? null : format.name().toLowerCase(Locale.ROOT));
    all.put("columns", declared.isEmpty() ? null : declared);
    all.put("types", types == null ? null : types.name().toLowerCase(Locale.ROOT));
    all.put("nulls", nulls);
    all.put("delimiter", delimiter);
    all.put("quote", quote);
    all.put(
        "header", headerLines() == null ? null : Documents.parse(String.valueOf(header)).value());
    all.put("skip", skip == null ? null : (Object) skip.longValue());
    all.put("footer", footer == null ? null : (Object) footer.longValue());
    all.put("encoding", encoding);
    all.put("sheet", sheet);
    all.put("range", range);
    all.put("pad", pad);
    all.put("records", records);
    all.values().removeIf(Objects::isNull);
    return all;
  }

  private @Nullable HeaderLines headerLines() {
    try {
      return header == null ? null : HeaderLines.read(Documents.parse(header));
    } catch (Refusal refusal) {
      throw CommandFailure.refused("--header is true, false or a number of lines below 100");
    }
  }
}
