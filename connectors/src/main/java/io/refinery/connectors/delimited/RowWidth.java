package io.refinery.connectors.delimited;

/**
 * How many cells a row may have.
 *
 * @param least fewer than the columns, where rows leave out the last ones
 * @param takesBlanks whether blank cells may follow the last column. They may not where that column
 *     is mostly empty, as a stray delimiter would then go unseen
 */
record RowWidth(int least, int columns, boolean takesBlanks) {
  boolean fits(Cells cells) {
    int size = cells.size();
    if (size <= columns) {
      return size >= least;
    }
    for (int cell = takesBlanks ? columns : columns - 1; cell < size; cell++) {
      if (!cells.stripped(cell).isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
