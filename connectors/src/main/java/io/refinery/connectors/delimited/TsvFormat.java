package io.refinery.connectors.delimited;

import io.refinery.contracts.flow.Format;
import java.util.List;

/** Delimited text with tabs. */
public final class TsvFormat extends CsvFormat {
  @Override
  public Format format() {
    return Format.TSV;
  }

  @Override
  public List<String> extensions() {
    return List.of(".tsv", ".tab");
  }
}
