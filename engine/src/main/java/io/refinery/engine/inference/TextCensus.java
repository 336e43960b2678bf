package io.refinery.engine.inference;

import io.refinery.engine.row.Finding;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.DecimalMarks;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TextOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out whether a column's texts are words, or mostly spell numbers, times or addresses. */
public final class TextCensus {
  private static final int LONGEST_EXAMPLE = 200;

  private final DecimalMarks marks = new DecimalMarks();
  private long words;
  private long spelt;
  private @Nullable String word;
  private @Nullable String dressedNumber;
  private @Nullable String unreadDate;

  public void add(String text, long times) {
    String bare = Text.strip(text);
    if (Conversion.spellsMissing(bare) || Form.isNotANumber(bare)) {
      return;
    }
    Object read = TextOrder.POINT.read(text);
    if (read instanceof String) {
      words += times;
      word = word == null ? text.substring(0, Math.min(text.length(), LONGEST_EXAMPLE)) : word;
      return;
    }
    spelt += times;
    Amount amount = read instanceof Number ? Amount.of(text) : null;
    if (amount != null) {
      marks.add(amount.number());
      boolean dressed = dressedNumber == null && NumberText.PLAIN.parse(bare) == null;
      dressedNumber = dressed ? text : dressedNumber;
    } else if (read instanceof Failure && unreadDate == null) {
      unreadDate = text;
    }
  }

  public void addAll(TextCensus later) {
    marks.addAll(later.marks);
    words += later.words;
    spelt += later.spelt;
    word = word == null ? later.word : word;
    dressedNumber = dressedNumber == null ? later.dressedNumber : dressedNumber;
    unreadDate = unreadDate == null ? later.unreadDate : unreadDate;
  }

  /** A value that is none of what most others are, if there is one. */
  public @Nullable String word() {
    return word;
  }

  public Finding finding() {
    return finding(null, true);
  }

  /**
   * What the texts are.
   *
   * @param beside the decimal mark that the rest of the input shows, if it does
   * @param pointsAreUsual whether a comma is likelier to stand between thousands
   */
  Finding finding(@Nullable NumberText beside, boolean pointsAreUsual) {
    String either = marks.unsettled();
    if (spelt == 0 || spelt < words) {
      return Finding.WORDS;
    } else if (unreadDate != null) {
      return new Finding.UnreadDates(unreadDate, List.of());
    } else if (either != null && either.contains(",") && (beside == null || marks.isMixed())) {
      return new Finding.UnsettledNumbers(either, pointsAreUsual && !marks.isMixed());
    }
    NumberText mark = marks.shown() == null && !marks.isPlain() ? beside : marks.shown();
    return new Finding.Ordered(
        mark == NumberText.COMMA ? TextOrder.COMMA : TextOrder.POINT,
        dressedNumber == null ? word : dressedNumber);
  }
}
