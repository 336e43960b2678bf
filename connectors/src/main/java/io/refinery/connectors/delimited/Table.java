package io.refinery.connectors.delimited;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The table in a text, from its first line to its last. A clean file is surveyed once. Where that
 * shows that the table ends earlier, the rest is cut off and it is surveyed again, so that nothing
 * below the rows has a say in their types.
 */
record Table(Layout layout, FileScan survey) {

  static Table find(TextFile text, Format format, ReadOptions options, List<String> notes) {
    if (Stream.of(options.skip(), options.footer()).anyMatch(lines -> lines != null && lines < 0)) {
      throw text.file().refusal("the options skip and footer count lines, so they are 0 or more");
    }
    Layout layout = Layout.of(text, format, options, notes);
    long limit = Long.MAX_VALUE;
    if (options.footer() != null) {
      long end = lastLine(text) - options.footer() + 1;
      limit = new Tokenizer(text.open(), layout.dialect()).skipTo(end).position();
    }
    return new Table(layout, new FileScan(text, layout, options, limit).finish())
        .trimmed(text, options, limit, notes);
  }

  /** This table, which was surveyed up to the limit, without whatever is no part of it. */
  Table trimmed(TextFile text, ReadOptions options, long surveyed, List<String> notes) {
    Layout layout = this.layout;
    FileScan survey = this.survey;
    long limit = surveyed;
    FileScan.OtherTable other = survey.otherTable;
    if (other != null) {
      long records = survey.records;
      limit = other.position();
      survey = new FileScan(text, layout, options, limit).finish();
      refuseToLoseRows(text, layout, other, survey.records, records - survey.records);
      notes.add(
          "left out a second table, %s, and all below line %d. skip: %d reads that one, and the option footer says how many lines follow the rows"
              .formatted(other.header().shown(), other.firstLine() - 1, other.headerLine() - 1));
    }
    Line footer = options.footer() == null ? new FooterFinder(text, layout, survey).start() : null;
    if (footer != null) {
      limit = footer.position();
      survey = new FileScan(text, layout, options, limit).finish();
      notes.add(
          "skipped the %s %s, and all below line %d. The option footer says how many lines follow the rows"
              .formatted(
                  Totals.isLabelled(footer) ? "total" : "footer",
                  footer.shown(),
                  survey.endLine - 1));
    }
    if (survey.hasFullerRows) {
      layout = layout.withFullRows();
      survey = new FileScan(text, layout, options, limit).finish();
    }
    if (options.header() == null && survey.misfits * 2 > survey.records && survey.misfits > 1) {
      int columns = layout.names().size();
      throw text.file()
          .refusal(
              "most rows have another number of cells than the header: %d, where it has %d. %s, or leave the header out with skip: %d and header: false"
                  .formatted(
                      survey.misfitCells,
                      columns,
                      survey.misfitCells < columns
                          ? "Set pad: true if it is their last cells that are missing"
                          : "Add the missing names",
                      layout.firstLine() - 1));
    }
    note(survey, notes);
    return new Table(layout, survey);
  }

  /** One odd line is too little for leaving out most of a file whose lines all have one width. */
  private static void refuseToLoseRows(
      TextFile text, Layout layout, FileScan.OtherTable other, long above, long below) {
    Line header = other.header();
    boolean alike =
        header.size() == layout.names().size() && layout.body().fitAsNames(header).unlike() < 2;
    if (below > 2 * above + 1 && (alike || layout.passesOver(header.cells()))) {
      long footer = lastLine(text) - other.firstLine() + 1;
      throw text.file()
          .refusal(
              List.of(
                  new DataRefusal.Choice(
                      "a second table starts on line " + other.headerLine(),
                      Map.of("footer", footer)),
                  new DataRefusal.Choice("the rows go on to the end", Map.of("footer", 0L))));
    }
  }

  private static void note(FileScan survey, List<String> notes) {
    if (survey.emptyRows > 0) {
      notes.add("skipped " + lines(survey.emptyRows) + " of nothing but delimiters");
    }
    if (survey.passedOver > 0) {
      notes.add(
          "skipped "
              + lines(survey.passedOver)
              + " of comments or of the header over again; with header: true such lines are rows");
    }
  }

  private static String lines(long count) {
    return count + (count == 1 ? " line" : " lines");
  }

  private static long lastLine(TextFile text) {
    ByteWindow in = text.open();
    long last = 0;
    for (long line = 1; in.at(0) != ByteWindow.END; line++) {
      last = ByteWindow.isLineBreak(in.at(0)) ? last : line;
      in.skipLine();
    }
    return last;
  }
}
