package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Param;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a source's records are read. What is null is found from the input. */
public record ReadOptions(
    @Param("The format. A file's is taken from its extension, and a topic's is json.")
        @Nullable Format format,
    @Param(value = "Types, meanings and descriptions, by column.", otherwise = "{}")
        Map<String, DeclaredColumn> columns,
    @Param("Which columns have their type inferred. The default is lock_typed.")
        @Nullable Inference types,
    @Param("The texts that stand for null, in every column.") @Nullable List<String> nulls,
    @Param("The text between cells.") @Nullable String delimiter,
    @Param("The character around cells that hold a delimiter or a line break.")
        @Nullable String quote,
    @Param("Whether the file has a header, or how many lines it takes.")
        @Nullable HeaderLines header,
    @Param("How many lines stand above the header.") @Nullable Integer skip,
    @Param("How many lines follow the last row.") @Nullable Integer footer,
    @Param("The character encoding, such as utf-8 or windows-1252.") @Nullable String encoding,
    @Param("A workbook's sheet, by name or by number from 1.") @Nullable String sheet,
    @Param("The cells of a sheet that hold the table, such as B3:F200 or B:F.")
        @Nullable String range) {

  public static final ReadOptions DEFAULTS =
      new ReadOptions(null, Map.of(), null, null, null, null, null, null, null, null, null, null);

  /** These options less those that describe a file, for rows that come some other way. */
  public ReadOptions forTypedRows() {
    return new ReadOptions(
        null, columns, types, nulls, null, null, null, null, null, null, null, null);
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
