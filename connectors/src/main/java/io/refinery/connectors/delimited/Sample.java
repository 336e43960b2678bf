package io.refinery.connectors.delimited;

import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.Form;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The first lines of a file that show anything, cut by one dialect. */
final class Sample {
  private static final int MOST_RECORDS = 300;
  private static final int MOST_BYTES = 512 * 1024;

  /** A record, with the lines on which it and the one after it start. */
  record Line(Cells cells, long number, long next, boolean afterBlank) {}

  private final Dialect dialect;
  private final List<Line> lines = new ArrayList<>();
  private final int width;

  Sample(TextFile text, Dialect dialect, long firstLine) {
    this.dialect = dialect;
    Tokenizer tokenizer = new Tokenizer(text.open(), dialect).skipTo(firstLine);
    boolean afterBlank = false;
    for (long bytes = 0;
        lines.size() < MOST_RECORDS && (bytes < MOST_BYTES || lines.size() < 2); ) {
      long number = tokenizer.line();
      Cells cells = tokenizer.next();
      if (cells == null) {
        break;
      } else if (!cells.isBlank()) {
        lines.add(new Line(cells, number, tokenizer.line(), afterBlank));
      }
      afterBlank = cells.isBlank();
      bytes += cells.bytes().length;
    }
    width = usualWidth();
  }

  Dialect dialect() {
    return dialect;
  }

  int size() {
    return lines.size();
  }

  Line line(int index) {
    return lines.get(index);
  }

  Cells cells(int index) {
    return lines.get(index).cells;
  }

  /** How many cells the table's rows have. */
  int width() {
    return width;
  }

  /** Whether the dialect makes sense of the first line's quotes. */
  boolean startsWell() {
    return !lines.isEmpty() && cells(0).fault() == null;
  }

  /** How well the dialect explains the lines: 0 for not at all, and more the better. */
  double fit() {
    if (width == 1) {
      return 0;
    }
    // A first line that fits breaks a tie.
    return (count(width) + (cells(0).size() == width ? 0.5 : 0)) / lines.size();
  }

  /** The kind of value that most of a column's cells hold below a line. */
  Type familyBelow(int index, int column) {
    Map<Type, Integer> counts = new EnumMap<>(Type.class);
    for (Line line : lines.subList(Math.min(index + 1, size()), size())) {
      if (line.cells.size() == width) {
        counts.merge(family(line.cells, column), 1, Integer::sum);
      }
    }
    counts.remove(Type.ANY);
    int all = counts.values().stream().mapToInt(count -> count).sum();
    counts.values().removeIf(count -> count * 2 <= all);
    return counts.keySet().stream().findFirst().orElse(Type.STRING);
  }

  /** How many of a line's cells are like the numbers or dates below them, and how many unlike. */
  record Likeness(int like, int unlike) {
    boolean isData() {
      return like > 0 && unlike == 0;
    }

    boolean isNames() {
      return unlike > like;
    }
  }

  Likeness likeness(int index) {
    int like = 0;
    int unlike = 0;
    for (int column = 0; column < width; column++) {
      Type below = familyBelow(index, column);
      Type own = family(cells(index), column);
      if (below != Type.STRING && own != Type.ANY) {
        like += own == below ? 1 : 0;
        unlike += own == below ? 0 : 1;
      }
    }
    return new Likeness(like, unlike);
  }

  static Type family(Cells cells, int column) {
    return Form.of(cells.stripped(column)).family();
  }

  private int usualWidth() {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    lines.stream()
        .filter(line -> line.cells.size() > 1)
        .forEach(line -> counts.merge(line.cells.size(), 1, Integer::sum));
    int usual =
        counts.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(1);
    if (usual == 1 || cells(0).size() > 1) {
      return usual;
    }
    // A delimiter here and there in a single column does not make a table.
    long rest = lines.stream().dropWhile(line -> line.cells.size() != usual).count();
    return count(usual) >= 2 && count(usual) * 3 > rest ? usual : 1;
  }

  private long count(int cells) {
    return lines.stream()
        .filter(line -> line.cells.size() == cells && line.cells.fault() == null)
        .count();
  }
}
