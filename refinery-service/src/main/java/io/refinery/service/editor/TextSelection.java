package io.refinery.service.editor;

import static io.refinery.engine.expression.TextShape.literal;

import io.refinery.engine.expression.Clause;
import io.refinery.engine.expression.ColumnTest;
import io.refinery.engine.expression.ConditionForm;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a cell's text that the user has selected, and the steps that it may call for. The
 * likeliest of each kind come first. Whether one really gives the part is for a trial to show.
 */
final class TextSelection {
  // A minus counts where no word runs into it. Separators are taken along, so 1,200 is never 1.
  private static final String NUMBER = "(?:\\B-)?(?:\\d+(?:[.,]\\d+)*|\\B\\.\\d+)";
  private static final Pattern IS_NUMBER = Pattern.compile("-?(\\d+([.,]\\d+)*|\\.\\d+)");
  private static final Pattern RUNS = Pattern.compile("(?s)\\d+|\\p{L}+|.");
  private static final Pattern MARK = Pattern.compile("[^\\p{L}\\p{N}\\p{M}]{1,3}");
  private static final String WORD = "[\\pL\\pM]+";
  private static final int MOST_PARTS = 8;

  enum Kind {
    EXTRACT,
    SPLIT,
    REPLACE,
    REMOVE,
    FILTER
  }

  /**
   * @param outputs the columns that show its effect
   * @param gives what the first of them must then hold for the selected cell, if that is known
   */
  record Candidate(
      Kind kind,
      String title,
      List<Map<String, Object>> steps,
      List<String> outputs,
      @Nullable String gives) {}

  private final RowSchema rowSchema;
  private final String column;
  private final String left;
  private final String part;
  private final String right;
  private final List<Candidate> found = new ArrayList<>();

  private TextSelection(RowSchema rowSchema, String column, String text, int start, int end) {
    this.rowSchema = rowSchema;
    this.column = column;
    left = text.substring(0, start);
    part = text.substring(start, end);
    right = text.substring(end);
  }

  static List<Candidate> candidates(
      RowSchema rowSchema, String column, String text, int start, int end) {
    TextSelection selection = new TextSelection(rowSchema, column, text, start, end);
    if (!MARK.matcher(selection.part).matches()) {
      selection.extractAlike();
      selection.extractByMarks();
    }
    selection.split();
    selection.replaceAndRemove();
    return selection.found;
  }

  private boolean isNumber() {
    return IS_NUMBER.matcher(part).matches();
  }

  /** A pattern for texts like the part. */
  private String alike() {
    if (isNumber()) {
      return NUMBER;
    }
    StringBuilder pattern = new StringBuilder();
    for (Matcher run = RUNS.matcher(part); run.find(); ) {
      int first = run.group().codePointAt(0);
      boolean digits = first >= '0' && first <= '9';
      pattern.append(digits ? "\\d+" : Character.isLetter(first) ? WORD : literal(run.group()));
    }
    return pattern.toString();
  }

  private void extractAlike() {
    String like = alike();
    if (isNumber()) {
      extractNumber("the number", "(" + like + ")");
      extractNumber("the last number", "(" + like + ")\\D*$");
    } else if (part.matches("\\p{Lu}{2,4}")) {
      String letters = "\\p{Lu}{" + part.length() + "}";
      extract(part.length() + " capitals at the end", "(?:^|\\PL)(" + letters + ")$");
      extract("the first " + part.length() + " capitals", "(?:^|\\PL)(" + letters + ")(?:\\PL|$)");
    }
    if (like.equals(WORD)) {
      extract("the first word", "(" + like + ")");
      extract("the last word", "(" + like + ")[^\\pL\\pM]*$");
    } else if (!isNumber() && part.chars().anyMatch(Character::isDigit)) {
      extract("text like " + Values.quote(part), "(" + like + ")");
    }
  }

  private void extractByMarks() {
    String before = markBefore();
    String after = markAfter();
    String from = literal(before);
    String to = literal(after);
    if (!before.isEmpty() && !after.isEmpty()) {
      extract("what is between " + named(before) + " and " + named(after), from + "(.*?)" + to);
    }
    if (!before.isEmpty()) {
      extract("what follows the first " + named(before), from + "(.*)");
      extract("what follows the last " + named(before), ".*" + from + "(.*)");
      int number = occurrences(left, before);
      extract(
          "part " + (number + 1) + ", counting by " + named(before),
          "^(?:.*?" + from + "){" + number + "}(.*?)(?:" + from + "|$)");
    }
    if (!after.isEmpty()) {
      extract("what comes before the first " + named(after), "^(.*?)" + to);
      extract("what comes before the last " + named(after), "^(.*)" + to);
    }
    int start = Characters.count(left) + 1;
    int length = Characters.count(part);
    boolean atEnd = right.isEmpty() && !left.isEmpty();
    String into = free("part");
    found.add(
        new Candidate(
            Kind.EXTRACT,
            atEnd
                ? "Extract the last " + length + " characters"
                : "Extract characters " + start + " to " + (start + length - 1),
            List.of(
                step(
                    "substring", "start", atEnd ? -length : start, "length", length, "into", into)),
            List.of(into),
            part));
  }

  /** Whether a pattern takes this very part, and not the same text at another place. */
  private boolean takesThePart(String pattern) {
    Matcher match = Pattern.compile(pattern).matcher(left + part + right);
    return match.find() && match.start(1) == left.length() && match.group(1).equals(part);
  }

  private void extract(String what, String pattern) {
    if (!takesThePart(pattern)) {
      return;
    }
    String into = free("part");
    found.add(
        new Candidate(
            Kind.EXTRACT,
            "Extract " + what,
            List.of(step("extract", "pattern", pattern, "into", into, "note", "Takes " + what)),
            List.of(into),
            part));
  }

  private void extractNumber(String what, String pattern) {
    if (!takesThePart(pattern)) {
      return;
    }
    for (String into : List.of(column, free("number"))) {
      Map<String, Object> extract = step("extract", "pattern", pattern, "note", "Takes " + what);
      Map<String, Object> convert = step("convert", "column", into, "to", "decimal");
      if (!into.equals(column)) {
        extract.put("into", into);
      }
      if (part.contains(",")) {
        convert.put(
            "decimal_mark", part.matches("-?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?") ? "." : ",");
      }
      String title =
          into.equals(column) ? "Keep only " + what : "Extract " + what + " to a new column";
      found.add(new Candidate(Kind.EXTRACT, title, List.of(extract, convert), List.of(into), null));
    }
  }

  private void split() {
    boolean isMark = MARK.matcher(part).matches();
    String mark = isMark ? part : markBefore().isEmpty() ? markAfter() : markBefore();
    if (!mark.isEmpty()) {
      boolean cutsAfter = isMark || markBefore().isEmpty();
      int earlier = occurrences(left, mark) - (cutsAfter ? 0 : 1);
      int all = occurrences(left + part + right, mark);
      if (earlier == 0) {
        split("Split in two at the first " + named(mark), 2, "by", mark);
      }
      if (earlier == all - 1) {
        split("Split in two at the last " + named(mark), 2, "by", mark, "from", "end");
      }
      if (all > 1) {
        split("Split at every " + named(mark), Math.min(MOST_PARTS, all + 1), "by", mark);
      }
    }
    List<Integer> cuts =
        IntStream.of(Characters.count(left), Characters.count(left + part))
            .filter(cut -> cut > 0 && cut < Characters.count(left + part + right))
            .distinct()
            .boxed()
            .toList();
    if (!isMark && !cuts.isEmpty()) {
      String places =
          cuts.size() == 1 ? " " + cuts.get(0) : "s " + cuts.get(0) + " and " + cuts.get(1);
      split("Split after character" + places, cuts.size() + 1, "at", cuts);
    }
  }

  private void split(String title, int parts, Object... keys) {
    List<String> into = IntStream.rangeClosed(1, parts).mapToObj(n -> free("" + n)).toList();
    Map<String, Object> step = step("split", keys);
    step.put("into", into);
    found.add(new Candidate(Kind.SPLIT, title, List.of(step), into, null));
  }

  private void replaceAndRemove() {
    String shown = named(part);
    replace(Kind.REPLACE, "Replace " + shown + " with something else", "find", part);
    replace(Kind.REMOVE, "Remove " + shown, "find", part);
    if (isNumber()) {
      replace(Kind.REMOVE, "Remove every number", "pattern", NUMBER);
    } else if (right.isEmpty() && !left.isEmpty()) {
      String first = Characters.substring(part, 1, 1);
      if (MARK.matcher(first).matches() && !left.contains(first)) {
        replace(
            Kind.REMOVE,
            "Remove all from the first " + named(first) + " on",
            "pattern",
            literal(first) + ".*");
      }
    }
    String contains =
        new ConditionForm(false, List.of(Clause.of(column, ColumnTest.CONTAINS, part)))
            .write(rowSchema);
    for (String key : List.of("keep", "drop")) {
      Map<String, Object> filter = new LinkedHashMap<>(Map.of("op", "filter"));
      filter.put(key, contains);
      String title = (key.equals("keep") ? "Keep only" : "Remove") + " rows that contain " + shown;
      found.add(new Candidate(Kind.FILTER, title, List.of(filter), List.of(), null));
    }
  }

  private void replace(Kind kind, String title, String key, String what) {
    Map<String, Object> step = step("replace", key, what, "with", "");
    if (key.equals("pattern")) {
      step.put("note", title);
    }
    found.add(new Candidate(kind, title, List.of(step), List.of(column), null));
  }

  /** The sign that ends what is left of the part, with a space after it if there is one. */
  private String markBefore() {
    Matcher mark = Pattern.compile("[^\\p{L}\\p{N}\\p{M}\\s] ?\\z|\\s\\z").matcher(left);
    return mark.find() ? mark.group() : "";
  }

  private String markAfter() {
    Matcher mark = Pattern.compile(" ?[^\\p{L}\\p{N}\\p{M}\\s]|\\s").matcher(right);
    return mark.lookingAt() ? mark.group() : "";
  }

  private static int occurrences(String text, String mark) {
    return text.split(Pattern.quote(mark), -1).length - 1;
  }

  private static String named(String mark) {
    return mark.equals(" ") ? "space" : Values.quote(mark);
  }

  private String free(String suffix) {
    String name = column + "_" + suffix;
    for (int repeat = 2; rowSchema.find(name) != null; repeat++) {
      name = column + "_" + suffix + "_" + repeat;
    }
    return name;
  }

  /** The keys are given as names and values in turn. */
  private Map<String, Object> step(String op, Object... keys) {
    Map<String, Object> step = new LinkedHashMap<>();
    step.put("op", op);
    step.put("column", column);
    for (int i = 0; i < keys.length; i += 2) {
      step.put((String) keys[i], keys[i + 1]);
    }
    return step;
  }
}
