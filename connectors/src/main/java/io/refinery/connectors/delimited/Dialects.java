package io.refinery.connectors.delimited;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which a file may be cut into cells, as far as the options leave them open. */
final class Dialects {
  static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");

  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?\\1*[\r\n]");
  private static final int PROBE = 256;

  private final TextFile text;
  private final ReadOptions options;
  private final @Nullable String given;
  private final int quote;
  private final long firstLine;

  Dialects(TextFile text, ReadOptions options) {
    this.text = text;
    this.options = options;
    Matcher stated = SEPARATOR_LINE.matcher(text.beginning(PROBE));
    boolean states = stated.lookingAt();
    firstLine = 1L + Math.max(states ? 1 : 0, Objects.requireNonNullElse(options.skip(), 0));
    quote = quote(options.quote(), text.file());
    String named =
        options.delimiter() != null ? options.delimiter() : states ? stated.group(1) : null;
    given = named == null ? null : delimiter(named, quote, text.file());
  }

  /** The lines from {@code skip} on, cut by each delimiter that makes sense of them. */
  List<Sample> samples(Format format) {
    Sample usual = cut(given != null ? given : format == Format.TSV ? "\t" : ",");
    boolean tabsFit = format == Format.TSV && usual.width() > 1;
    if (given != null || tabsFit || usual.size() == 0) {
      return List.of(usual);
    }
    List<Sample> samples = new ArrayList<>(List.of(usual));
    String absent = null;
    for (String delimiter : DELIMITERS) {
      if (!atLeast(usual, line -> line.cells().holds(delimiter), 1)) {
        absent = absent == null ? delimiter : absent;
      } else if (!delimiter.equals(usual.dialect().delimiter())) {
        Sample sample = cut(delimiter);
        if (sample.width() > 1
            && atLeast(sample, line -> line.filled() > 1, 1)
            && (format != Format.TSV || sample.line(0).size() > 1)
            && !holdsLists(sample)) {
          samples.add(sample);
        }
      }
    }
    if (usual.width() > 1 && absent != null && mayBeOneColumn(usual)) {
      samples.add(cut(absent));
    } else if (usual.width() == 1 && samples.size() == 1) {
      Sample aligned = sample(new Dialect(" ", quote, false, true));
      return List.of(holdsAlignedFigures(aligned) ? aligned : usual);
    }
    return samples;
  }

  /** Bars right below a lone name, with only words between them, part the items of lists. */
  private static boolean holdsLists(Sample cut) {
    return cut.dialect().delimiter().equals("|")
        && cut.line(0).size() == 1
        && !cut.line(0).text(0).contains(" ")
        && !cut.line(0).isComment()
        && cut.size() > 1
        && !cut.line(1).afterBlank()
        && !new RowPattern(cut.lines()).hasTypes();
  }

  /** Its commas may be decimal marks or prose, unless its first line has one too. */
  private static boolean mayBeOneColumn(Sample cut) {
    return cut.line(0).size() == 1 && cut.width() <= 3;
  }

  /** Spaces part words too, so they are a delimiter only between figures, from the top down. */
  private static boolean holdsAlignedFigures(Sample sample) {
    Line first = sample.lines().stream().filter(line -> !line.isComment()).findFirst().orElse(null);
    return first != null
        && sample.width() > 1
        && first.reach() == sample.line(sample.size() / 2).reach()
        && atLeast(
            sample,
            line -> {
              int figures = 0;
              boolean fractions = false;
              for (int cell = 0; cell < line.size(); cell++) {
                figures += line.kind(cell) == CellKind.NUMBER ? 1 : 0;
                fractions |= line.kind(cell) == CellKind.NUMBER && line.text(cell).contains(".");
              }
              return fractions && figures > 1 && figures * 2 > line.filled();
            },
            sample.size() / 2 + 1);
  }

  /** The lines by this delimiter, with the quote that they show. */
  private Sample cut(String delimiter) {
    Sample best = cut(delimiter, quote);
    if (options.quote() != null) {
      return best;
    }
    int most =
        Math.max(2, (int) best.lines().stream().filter(line -> !line.isComment()).count() / 2);
    if (atLeast(best, line -> line.cells().holds("'"), most)) {
      Sample single = cut(delimiter, '\'');
      if (single.width() > 1 && quotesColumn(single, best)) {
        return single;
      }
    }
    if (delimiter.equals("\t") && flaws(best) > 0 && quoted(best) == 0 && holds(best, "\"")) {
      // Most programs that write tabs quote nothing.
      Sample bare = cut(delimiter, Dialect.NO_QUOTE);
      return flaws(bare) == 0 ? bare : best;
    }
    return best;
  }

  /** The same with a known quote, and the spacing and the escapes that they show. */
  private Sample cut(String delimiter, int sign) {
    Sample best = sample(new Dialect(delimiter, sign));
    if (options.delimiter() == null && holds(best, delimiter + " ")) {
      // Only this way of cutting knows which delimiters stand inside quotes after a space.
      Sample spaced = sample(new Dialect(delimiter, sign, false, true));
      best = spaced.width() > 1 && isSpaced(spaced) ? spaced : best;
    }
    if (sign != Dialect.NO_QUOTE && holds(best, "\\" + (char) sign)) {
      Sample escaped = sample(new Dialect(delimiter, sign, true, best.dialect().spaced()));
      best = flaws(escaped) < flaws(best) ? escaped : best;
    }
    return best;
  }

  /**
   * Apostrophes are quotes only if nearly every row has a cell in them, and hardly any in others.
   */
  private static boolean quotesColumn(Sample single, Sample other) {
    long rows =
        single.lines().stream()
            .filter(line -> line.size() == single.width() && !line.isComment())
            .count();
    return !atLeast(single, line -> line.cells().fault() != null, single.size() / 10 + 1)
        && quoted(single) >= Math.max(2, rows * 3 / 4)
        && quoted(other) * 10 < quoted(single);
  }

  private static long quoted(Sample sample) {
    return sample.lines().stream().filter(line -> line.cells().hasQuoted()).count();
  }

  /**
   * Whether spaces follow every delimiter. The first line may do without, where the others have
   * quotes that make sense in no other way.
   */
  private static boolean isSpaced(Sample sample) {
    List<Line> lines =
        sample.lines().stream()
            .filter(line -> line.size() == sample.width() && line.filled() > 1 && !line.isComment())
            .toList();
    boolean quotes =
        holds(sample, sample.dialect().delimiter() + " " + sample.dialect().quoteText());
    int spaced = 0;
    for (int index = 0; index < lines.size(); index++) {
      int spacing = lines.get(index).cells().spacing();
      if (spacing < 0 && (index > 0 || !quotes || quoted(sample) == 0)) {
        return false;
      }
      spaced += spacing > 0 ? 1 : 0;
    }
    return spaced * 2 > lines.size();
  }

  /** How many lines are unreadable, of an odd width, or readable only by way of exception. */
  private static long flaws(Sample sample) {
    return sample.lines().stream()
        .filter(
            line ->
                line.cells().fault() != null
                    || line.size() != sample.width()
                    || line.cells().hasUndeclaredEscape())
        .count();
  }

  private static boolean holds(Sample sample, String signs) {
    return atLeast(sample, line -> line.cells().holds(signs), 1);
  }

  private static boolean atLeast(Sample sample, Predicate<Line> which, int least) {
    int count = 0;
    for (int index = 0; index < sample.size() && count < least; index++) {
      count += which.test(sample.line(index)) ? 1 : 0;
    }
    return count >= least;
  }

  private Sample sample(Dialect dialect) {
    return new Sample(text, dialect, firstLine, options.header() == null);
  }

  private static String delimiter(String given, int quote, InputFile file) {
    String delimiter = given.matches("\\\\t|(?i:tab)") ? "\t" : given;
    if (delimiter.isEmpty()
        || delimiter.chars().anyMatch(c -> ByteWindow.isLineBreak(c) || (c == quote && c < 0x80))) {
      throw file.refusal(
          "the option delimiter must be text without a line break or the quote, such as \";\"");
    }
    return delimiter;
  }

  private static int quote(@Nullable String given, InputFile file) {
    if (given != null && !given.matches("\\p{Punct}?")) {
      throw file.refusal("the option quote must be one ASCII sign, such as ', or empty for none");
    }
    return given == null ? '"' : given.isEmpty() ? Dialect.NO_QUOTE : given.charAt(0);
  }
}
