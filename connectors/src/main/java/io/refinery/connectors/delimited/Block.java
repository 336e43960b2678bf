package io.refinery.connectors.delimited;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lines of a sample that belong together: a table with its titles, or labels and their values.
 *
 * @param start the index of its first line in the sample
 */
record Block(int start, List<Line> lines, RowPattern body) {
  /** Blocks past these are below the table, wherever that is. */
  private static final int MOST = 12;

  /** A table of more lines is no summary of the one below it. */
  private static final int SHORT = 12;

  private static final double FIRST_TABLE = 1.2;
  private static final double WIDER = 1;
  private static final double NO_TABLE = 4;

  /** Parts a sample at the blank lines after which its lines are of another kind. */
  static List<Block> of(Sample sample) {
    List<Line> lines = sample.lines();
    List<Block> blocks = new ArrayList<>();
    int start = 0;
    int gap = 0;
    RowPattern body = null;
    for (int index = 1; index + 1 < lines.size() && blocks.size() < MOST; index++) {
      Line line = lines.get(index);
      gap = line.afterBlank() && gap == 0 ? index : gap;
      if (gap > 0 && line.filled() > 1 && !line.isComment()) {
        List<Line> above = lines.subList(start, gap);
        // Learning anew at each blank line is only worth it while there is little to learn from.
        body = body == null || above.size() < SHORT * 2 ? new RowPattern(above) : body;
        if (parts(above, body, line, lines.get(index + 1))) {
          blocks.add(new Block(start, above, new RowPattern(above)));
          start = gap;
          body = null;
        }
        gap = 0;
      }
    }
    List<Line> rest = lines.subList(start, lines.size());
    blocks.add(new Block(start, rest, new RowPattern(rest)));
    return blocks;
  }

  private static boolean parts(List<Line> above, RowPattern body, Line first, Line next) {
    int fullest = 0;
    for (Line line : above) {
      if (Arrays.equals(line.cells().bytes(), first.cells().bytes())) {
        return false;
      }
      fullest = Math.max(fullest, line.isComment() ? 0 : line.filled());
    }
    if (fullest < 2 || (above.size() == 1 && first.hasValues())) {
      // Titles go with what follows, and so does a header that a blank line parts from its rows.
      return false;
    }
    return body.isLeftBy(first, next)
        || (first.filled() > fullest
            && first.size() == next.size()
            && body.fit(first).like() == 0
            && (fullest == 2 || !first.hasValues()));
  }

  /** How much speaks for each block being the table, where the first real table has the lead. */
  static double[] weigh(List<Block> blocks) {
    double[] weights = new double[blocks.size()];
    int first = 0;
    while (first < blocks.size() && !blocks.get(first).isTable()) {
      first++;
    }
    for (int index = 0; index < blocks.size(); index++) {
      Block block = blocks.get(index);
      if (first == blocks.size()) {
        weights[index] = Math.log(block.cells()) + (block.isLabelled() ? -NO_TABLE : 0);
      } else if (!block.isTable()) {
        weights[index] = -NO_TABLE;
      } else if (index > first) {
        weights[index] = block.against(blocks.get(first));
      }
    }
    return weights;
  }

  /** A later table wins only where the first is a short summary of it. */
  private double against(Block first) {
    boolean wider = body.usualFill() > first.body.usualFill();
    double ratio = cells() / first.cells();
    double weight = Math.log(ratio) - FIRST_TABLE + (wider ? WIDER : 0);
    if (first.full() > SHORT) {
      return wider ? Math.min(0, weight - WIDER) : -FIRST_TABLE;
    }
    return wider && ratio >= 4 && full() > SHORT / 2 ? weight : Math.min(0, weight);
  }

  /** As opposed to labels and values, which are few, and fill two columns of no one type. */
  private boolean isTable() {
    List<Line> full = lines.stream().filter(this::isFull).toList();
    if (full.size() < 2 || isLabelled()) {
      return false;
    } else if (body.usualFill() > 2) {
      return true;
    }
    long misfits = full.stream().skip(1).filter(line -> body.fit(line).unlike() > 0).count();
    return (body.hasTypes() && full.size() > 2)
        ? misfits * 5 < full.size() - 1
            && (body.fitAsNames(full.get(0)).isNames() || body.isTyped(0) || full.size() > SHORT)
        : full.size() > SHORT * 2;
  }

  private boolean isLabelled() {
    return lines.stream().filter(line -> isFull(line) && line.hasLabel()).count() * 2 >= full();
  }

  private boolean isFull(Line line) {
    return line.size() == body.width() && line.filled() > 1 && !line.isComment();
  }

  private long full() {
    return lines.stream().filter(this::isFull).count();
  }

  private double cells() {
    return Math.max(1.0, full() - 1.0) * body.usualFill();
  }
}
