package io.refinery.engine.repair;

import io.refinery.engine.step.StepText;
import io.refinery.engine.suggestion.Amounts;
import io.refinery.engine.value.NumberText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Values that stand for a missing one. */
final class Placeholders {
  /** These mean nothing else, except that NA may be a code among codes. */
  private static final Pattern MARK =
      Pattern.compile(
          "(?i)#?n/a|n\\.a\\.?|<?na>?|\\(?null\\)?|\\\\N|(?-i:NaN|nan)|\\?+|-+|[–—.]|0000-00-00|#(value!|ref!|div/0!)");

  /** Among words, each of these may be a value of its own. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?i)[(<\\[]?(unknown|unk|missing|empty|blank|none|nil|undefined|no data|tb[ad]|n\\.?d\\.?"
              + "|not (available|applicable|known|given|provided|specified|recorded))[)>\\]]?");

  private static final Pattern SENTINEL = Pattern.compile("-9{2,}(\\.[09]+)?|9{3,}(\\.[09]+)?");

  /** What programs write for every null of a file. Where one does, it is already read as null. */
  private static final Set<String> CONVENTIONS = Set.of("NA", "NULL", "\\N", "NaN");

  private static final double NEARLY_ALL = 0.9;
  private static final int FAR_OFF = 5;

  private Placeholders() {}

  static List<Proposal> in(Table table) {
    int nulls = table.columns().stream().mapToInt(TableColumn::nulls).sum();
    List<String> spelt =
        table.columns().stream().flatMap(column -> column.speltNulls().stream()).toList();
    String convention =
        CONVENTIONS.stream()
            .filter(each -> Collections.frequency(spelt, each) * 2 > nulls)
            .findAny()
            .orElse("");
    // A word that stands among numbers in one column is this table's placeholder in all.
    List<TableColumn> measuring =
        table.columns().stream().filter(Placeholders::isMeasures).toList();
    Predicate<String> amongNumbers =
        word ->
            saysUnknown(word)
                && measuring.stream().anyMatch(column -> column.codeOf(word) != TableColumn.NULL);
    List<Proposal> found = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      Set<String> sure = new LinkedHashSet<>(column.speltNulls());
      sure.remove(convention);
      Set<String> likely = new LinkedHashSet<>();
      boolean measures = measuring.contains(column);
      sort(column, measures, table.isTextFile(), sure, likely);
      likely.stream().filter(amongNumbers).forEach(sure::add);
      likely.removeAll(sure);
      sentinels(column, sure, likely);
      String beside =
          measures
              ? "The other values are numbers or dates"
              : "It is a usual way to write that there is no value";
      add(found, column, sure, true, beside + ".");
      add(
          found,
          column,
          likely,
          false,
          "They often stand for a missing value, but could be meant as they are.");
    }
    return found;
  }

  private static void add(
      List<Proposal> found, TableColumn column, Set<String> values, boolean sure, String why) {
    if (!values.isEmpty()) {
      long cells =
          IntStream.range(0, column.rows())
              .filter(row -> values.contains(column.writtenAt(row)))
              .count();
      found.add(
          new Proposal(
              column,
              "Treat " + Proposal.some(values) + " as missing",
              "%d of %s hold a placeholder. %s"
                  .formatted(cells, Proposal.count(column.rows(), "cell"), why),
              sure,
              List.of(
                  StepText.step(
                      "set_missing", "column", column.name(), "values", List.copyOf(values)))));
    }
  }

  private static void sort(
      TableColumn column,
      boolean measures,
      boolean textFile,
      Set<String> sure,
      Set<String> likely) {
    List<String> texts = column.texts().mapToObj(column::text).toList();
    List<String> others = texts.stream().filter(text -> !isPlaceholder(text)).toList();
    boolean shortCodes =
        !measures && others.stream().filter(text -> text.length() <= 2).count() * 2 > others.size();
    boolean signs =
        others.stream().anyMatch(text -> text.chars().noneMatch(Character::isLetterOrDigit));
    for (String text : texts) {
      boolean sign = text.chars().noneMatch(Character::isLetter);
      if (text.isBlank()) {
        (textFile || measures ? sure : likely).add(text);
      } else if (MARK.matcher(text).matches()
          && !(sign ? signs : shortCodes && text.length() == 2)) {
        // Na is sodium.
        (text.equals("Na") ? likely : sure).add(text);
      }
    }
    // Where missing values are already written in several ways, a word is likely one more.
    boolean disorderly = sure.stream().filter(text -> !text.isBlank()).count() > 1;
    for (String text : texts) {
      if (WORD.matcher(text).matches() && !(shortCodes && text.length() == 2)) {
        (measures || (disorderly && saysUnknown(text)) ? sure : likely).add(text);
      }
    }
  }

  /** Whether, but for placeholders, the column is numbers or dates that are due to be read so. */
  private static boolean isMeasures(TableColumn column) {
    int values = column.count(code -> !isPlaceholder(column.text(code)));
    if (values == 0 || !column.isText()) {
      return values > 0;
    }
    Amounts amounts = new Amounts(column.sample());
    if (amounts.count() >= NEARLY_ALL * values) {
      return amounts.spellings().containsKey("") || NumberRepairs.areSpeltInSeveralWays(amounts);
    }
    return column.count(code -> DateRepairs.resemblesDate(column.text(code)))
        >= NEARLY_ALL * values;
  }

  /** Nines that lie far from all other numbers, as -999 does among ages. */
  private static void sentinels(TableColumn column, Set<String> sure, Set<String> likely) {
    List<String> nines =
        column.codes().mapToObj(column::text).filter(SENTINEL.asMatchPredicate()).toList();
    if (nines.isEmpty()) {
      return;
    }
    double[] others =
        column
            .codes()
            .mapToObj(column::text)
            .filter(text -> !nines.contains(text))
            .map(NumberText.PLAIN::parse)
            .filter(Objects::nonNull)
            .mapToDouble(BigDecimal::doubleValue)
            .sorted()
            .toArray();
    for (String text : others.length < FAR_OFF ? List.<String>of() : nines) {
      double number = Double.parseDouble(text);
      double reach = Math.max(-others[0], others[others.length - 1]);
      boolean repeated = column.count(column.codeOf(text)) > 1;
      if (Math.abs(number) > FAR_OFF * reach || (number < 0 && others[0] >= 0)) {
        (number < 0 || repeated ? sure : likely).add(text);
      }
    }
  }

  /** Whether a value says that the real one is not known. None may be the real one. */
  static boolean saysUnknown(String text) {
    return WORD.matcher(text).matches() && !text.equalsIgnoreCase("none");
  }

  private static boolean isPlaceholder(String text) {
    return text.isBlank() || MARK.matcher(text).matches() || WORD.matcher(text).matches();
  }
}
