package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a source's records are read. What is null is found from the input. */
public record ReadOptions(
    @Shown(
            value = "Format",
            hint = "It is found from the source unless you choose.",
            choices = {
              "csv=CSV",
              "tsv=Tab-separated",
              "json=JSON",
              "jsonl=JSON Lines",
              "avro=Avro",
              "parquet=Parquet",
              "xlsx=Excel",
              "text=Lines of text",
              "protobuf=Protobuf"
            })
        @Param("The format. A file's is taken from its extension, and a topic's is json.")
        @Nullable Format format,
    @Shown(value = "Set the types of columns", use = Shown.Use.RARE)
        @Param(value = "Types, meanings and descriptions, by column.", otherwise = "{}")
        Map<String, DeclaredColumn> columns,
    @Shown(
            value = "Types",
            choices = {
              "lock_typed=Found from the values",
              "infer=Look for them in all text",
              "lock_all=Leave text as text"
            })
        @Param("Which columns have their type inferred. The default is lock_typed.")
        @Nullable Inference types,
    @Shown(value = "Texts that mean missing", use = Shown.Use.RARE)
        @Param("The texts that stand for null, in every column.")
        @Nullable List<String> nulls,
    @Shown("Between cells") @Param("The text between cells.") @Nullable String delimiter,
    @Shown(value = "Around cells", use = Shown.Use.RARE)
        @Param("The character around cells that hold a delimiter or a line break.")
        @Nullable String quote,
    @Shown(value = "Lines of column names", hint = "1 for the usual, 0 or false for none.")
        @Param("Whether the file has a header, or how many lines it takes.")
        @Nullable HeaderLines header,
    @Shown("Lines above the table") @Param("How many lines stand above the header.")
        @Nullable Integer skip,
    @Shown("Lines below the table") @Param("How many lines follow the last row.")
        @Nullable Integer footer,
    @Shown("Encoding") @Param("The character encoding, such as utf-8 or windows-1252.")
        @Nullable String encoding,
    @Shown("Sheet") @Param("A workbook's sheet, by name or by number from 1.")
        @Nullable String sheet,
    @Shown(value = "Cells", hint = "Such as B3:F200.")
        @Param("The cells of a sheet that hold the table, such as B3:F200 or B:F.")
        @Nullable String range,
    @Shown(value = "Fill short rows with empty cells", use = Shown.Use.RARE)
        @Param("Whether a row of delimited text with too few cells gets nulls for its last ones.")
        @Nullable Boolean pad,
    @Shown(value = "List that holds the rows", hint = "Such as data.items.")
        @Param(
            "The list in each JSON object that holds the rows. For a GeoJSON file it is features.")
        @Nullable String records) {

  public static final ReadOptions DEFAULTS =
      new ReadOptions(
          null, Map.of(), null, null, null, null, null, null, null, null, null, null, null, null);

  /**
   * For a file that Refinery wrote or is to write anew: it has a header, and all below are rows.
   */
  public static final ReadOptions AS_WRITTEN =
      new ReadOptions(
          null,
          Map.of(),
          null,
          null,
          null,
          null,
          new HeaderLines(1),
          null,
          0,
          null,
          null,
          null,
          null,
          null);

  /** These options less those that describe a file, for rows that come some other way. */
  public ReadOptions forTypedRows() {
    return new ReadOptions(
        null, columns, types, nulls, null, null, null, null, null, null, null, null, null, null);
  }

  /** Which columns have their type inferred from their values. */
  public enum Inference {
    /** Those of a format without types, such as CSV. */
    LOCK_TYPED,
    /** Every column that holds text. */
    INFER,
    /** None. */
    LOCK_ALL
  }
}
