package io.refinery.connectors.delimited;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a file's dialect, as far as the options leave it open. */
final class Dialects {
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?\\1*[\r\n]");
  private static final int PROBE = 256;

  // In a tie the comma loses, being the likeliest to stand inside a value.
  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

  private Dialects() {}

  /** The lines from {@code skip} on, cut by the dialect that explains them best. */
  static Sample sample(TextFile text, Format format, ReadOptions options) {
    Matcher stated = SEPARATOR_LINE.matcher(text.beginning(PROBE));
    boolean states = stated.lookingAt();
    long firstLine = 1L + Math.max(states ? 1 : 0, Objects.requireNonNullElse(options.skip(), 0));
    int quote = quote(options.quote(), text.file());
    String given =
        options.delimiter() != null ? options.delimiter() : states ? stated.group(1) : null;
    if (given != null) {
      return new Sample(text, new Dialect(delimiter(given, quote, text.file()), quote), firstLine);
    }
    Sample usual =
        new Sample(text, new Dialect(format == Format.TSV ? "\t" : ",", quote), firstLine);
    Sample best =
        DELIMITERS.stream()
            .map(delimiter -> new Sample(text, new Dialect(delimiter, quote), firstLine))
            .filter(sample -> sample.startsWell() || !usual.startsWell())
            .max(Comparator.comparingDouble(Sample::fit))
            .orElse(usual);
    boolean doubtful =
        format == Format.TSV && (usual.fit() > 0 || (best.size() > 0 && best.cells(0).size() == 1));
    return best.fit() == 0 || doubtful ? usual : best;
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
