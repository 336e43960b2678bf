package io.refinery.connectors.delimited;

import io.refinery.connectors.file.Utf8;
import io.refinery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/** A record that shows something, where it stands, and what its cells look like. */
final class Line {
  private final Cells cells;
  private final long number;
  private final long position;
  private final boolean afterBlank;
  private final @Nullable String[] texts;
  private final @Nullable CellKind[] kinds;
  private int filled = -1;

  /**
   * Takes a record.
   *
   * @param number the line on which it starts, from 1
   * @param position where it starts in the text
   */
  Line(Cells cells, long number, long position, boolean afterBlank) {
    this.cells = cells;
    this.number = number;
    this.position = position;
    this.afterBlank = afterBlank;
    texts = new String[cells.size()];
    kinds = new CellKind[cells.size()];
  }

  Cells cells() {
    return cells;
  }

  long number() {
    return number;
  }

  long position() {
    return position;
  }

  boolean afterBlank() {
    return afterBlank;
  }

  int size() {
    return cells.size();
  }

  /** A cell without the white space around it; empty past the last. */
  String text(int cell) {
    if (cell >= size()) {
      return "";
    }
    String text = texts[cell];
    if (text == null) {
      text = cells.stripped(cell);
      texts[cell] = text;
    }
    return text;
  }

  CellKind kind(int cell) {
    if (cell >= size()) {
      return CellKind.EMPTY;
    }
    CellKind kind = kinds[cell];
    if (kind == null) {
      kind = CellKind.of(text(cell));
      kinds[cell] = kind;
    }
    return kind;
  }

  boolean has(int cell) {
    return !text(cell).isEmpty();
  }

  /** How many cells show anything. */
  int filled() {
    if (filled < 0) {
      filled = 0;
      for (int cell = 0; cell < size(); cell++) {
        filled += has(cell) ? 1 : 0;
      }
    }
    return filled;
  }

  /** The first cell that shows anything, or else the last. */
  int firstFilled() {
    int cell = 0;
    while (cell + 1 < size() && !has(cell)) {
      cell++;
    }
    return cell;
  }

  /** How many cells there are up to the last that shows anything. */
  int reach() {
    int reach = size();
    while (reach > 0 && !has(reach - 1)) {
      reach--;
    }
    return reach;
  }

  boolean isYear(int cell) {
    String text = text(cell);
    return text.length() == 4
        && kind(cell) == CellKind.NUMBER
        && (text.startsWith("19") || text.startsWith("20"))
        && Character.isDigit(text.charAt(2));
  }

  /** Whether any cell holds a value that could not be a name. */
  boolean hasValues() {
    for (int cell = 0; cell < size(); cell++) {
      if (kind(cell).isTyped() && !isYear(cell)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it starts as {@code Account:} does. */
  boolean hasLabel() {
    String first = text(firstFilled());
    return first.length() > 1 && first.endsWith(":");
  }

  boolean isComment() {
    return cells.isComment();
  }

  /** The line as a message quotes it. */
  String shown() {
    return Values.quote(filled() == 1 ? text(firstFilled()) : Utf8.show(cells.bytes()));
  }
}
