package io.refinery.connectors.delimited;

import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.stream.IntStream;

/** Tells the header from the titles above it and the rows below it, or refuses to guess. */
final class HeaderSearch {
  private static final int MOST_TITLES = 60;
  private static final int MOST_HEADER_LINES = 4;

  private final Sample sample;
  private final InputFile file;
  private final List<String> notes;

  HeaderSearch(Sample sample, InputFile file, List<String> notes) {
    this.sample = sample;
    this.file = file;
    this.notes = notes;
  }

  /** How many of the sample's lines stand above the header. */
  int titles() {
    int titles = sample.width() == 1 ? 0 : Math.max(afterPreamble(), afterTitles());
    if (titles > 0) {
      long skipped = sample.line(titles).number() - 1;
      notes.add(
          "skipped the title %s; the header is on line %d. The option skip says how many lines stand above it"
              .formatted(Values.quote(Utf8.show(sample.cells(0).bytes())), skipped + 1));
    }
    return titles;
  }

  /** Lines such as {@code Author:,Ann,,} stand apart from a header that is fuller than they are. */
  private int afterPreamble() {
    for (int index = 0; index < Math.min(sample.size(), MOST_TITLES); index++) {
      Cells cells = sample.cells(index);
      if (cells.filled() == sample.width() && (index > 0 || !isProse(cells))) {
        Sample.Likeness likeness = sample.likeness(index);
        return standsApart(index) && likeness.like() == 0 && likeness.isNames() ? index : 0;
      }
    }
    return 0;
  }

  private int afterTitles() {
    int first = 0;
    while (first < Math.min(sample.size(), MOST_TITLES) && !isTableLine(first)) {
      first++;
    }
    if (first == 0 || first == sample.size() || first == MOST_TITLES) {
      return 0;
    }
    Sample.Likeness likeness = sample.likeness(first);
    boolean apart = standsApart(first);
    Cells above = sample.cells(first - 1);
    if (likeness.isNames() || (apart && (above.filled() == 1 || !likeness.isData()))) {
      return first;
    } else if (above.size() > 1) {
      boolean padded =
          above.filled() == 1
              && above.size() > 2
              && likeness.like() == 0
              && sample.cells(first).filled() == sample.width();
      return padded
          ? first
          : IntStream.range(0, first)
              .filter(index -> sample.cells(index).size() > 1)
              .findFirst()
              .orElse(0);
    } else if (likeness.isData()
        || isProse(sample.cells(first))
        || (first == 1 && !above.stripped(0).contains(" "))) {
      throw file.refusal(
          ("line %d has one cell and line %d has %d. If the first is a title, set skip: %d, with header: false"
                  + " if no names follow; if the file has one column, set a delimiter that it does not hold")
              .formatted(
                  sample.line(first - 1).number(),
                  sample.line(first).number(),
                  sample.width(),
                  sample.line(first).number() - 1));
    }
    return first;
  }

  /** Whether a blank line comes before this one, in a file that does not have one before each. */
  private boolean standsApart(int index) {
    return sample.line(index).afterBlank()
        && (index + 1 == sample.size() || !sample.line(index + 1).afterBlank());
  }

  private boolean isTableLine(int index) {
    Cells cells = sample.cells(index);
    return cells.size() == sample.width() && (cells.filled() > 1 || cells.stripped(0).isEmpty());
  }

  private static boolean isProse(Cells cells) {
    String second = cells.text(1);
    return second != null && second.startsWith(" ");
  }

  /** How many lines the header takes, given where it starts. */
  int headerLines(int first) {
    int lines = 1;
    while (lines < MOST_HEADER_LINES
        && continuesHeader(first + lines)
        && lacksFirstCell(first + lines - 1)
        && lacksFirstCell(first + lines)) {
      lines++;
    }
    long next = sample.line(first + lines - 1).next();
    if (lines > 1) {
      notes.add(
          "the header takes "
              + lines
              + " lines, whose names are joined; the option header overrides that");
    } else if (continuesHeader(first + 1)) {
      String doubt =
          "line "
              + next
              + " looks like a second line of the header; set header: 2 if it is, or header: 1 if it is a row";
      if (sample.cells(first).filled() < sample.width()
          && sample.cells(first + 1).filled() > sample.cells(first).filled()
          && sample.likeness(first + 1).unlike() > 1) {
        throw file.refusal(doubt);
      } else if (sample.likeness(first + 1).unlike() > 1 || lacksFirstCell(first + 1)) {
        notes.add(doubt);
      }
    } else if (sample.likeness(first).isData()) {
      notes.add("the header looks like a row of data; if the file has none, set header: false");
    }
    return lines;
  }

  private boolean continuesHeader(int index) {
    if (index + 2 >= sample.size() || sample.cells(index).size() != sample.width()) {
      return false;
    }
    Sample.Likeness likeness = sample.likeness(index);
    return likeness.like() == 0 && likeness.unlike() > 0;
  }

  private boolean lacksFirstCell(int index) {
    return sample.cells(index).stripped(0).isEmpty();
  }
}
