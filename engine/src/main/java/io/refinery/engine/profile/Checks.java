package io.refinery.engine.profile;

import static io.refinery.engine.step.StepText.step;

import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.row.Contents;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rules that the profiled rows keep, as steps that would catch a row that breaks one. */
public final class Checks {
  /** Fewer values keep any rule by chance. */
  private static final int LEAST_VALUES = 10;

  private static final int MOST_CATEGORIES = 12;
  private static final int LONGEST_CATEGORY = 50;
  private static final double LEAST_VALID = 0.9;
  private static final Pattern BARE =
      Pattern.compile("(?!(?i:case|not|null|true|false)$)[A-Za-z_][A-Za-z0-9_]*");

  private final ProfileReport report;
  private final ColumnProfile column;
  private final boolean isInList;
  private final String reference;
  private final List<SuggestedCheck> found = new ArrayList<>();

  private Checks(ProfileReport report, ColumnProfile column) {
    this.report = report;
    this.column = column;
    int star = column.name().indexOf(Contents.ITEM);
    isInList = star >= 0 && holds(column.name().substring(0, star), "list");
    reference = isInList ? "$col" : reference(column.name());
  }

  /**
   * The checks that a report supports; a higher level supports more.
   *
   * @param onTopic whether the steps are for a flow on a topic
   */
  public static List<SuggestedCheck> from(ProfileReport report, boolean onTopic) {
    return report.columns().stream()
        .filter(column -> column.values() >= LEAST_VALUES)
        .flatMap(column -> new Checks(report, column).all(onTopic).stream())
        .toList();
  }

  private List<SuggestedCheck> all(boolean onTopic) {
    boolean isKey = report.candidateKeys().contains(column.name());
    if (isAlwaysThere()) {
      assertion("present", "has a value", reference + " is not null");
    }
    if (!categories() && !isKey) {
      range();
    }
    meaning();
    if (isKey && List.of("integer", "string").contains(column.type())) {
      Map<String, Object> step = step("deduplicate", "columns", List.of(column.name()));
      if (onTopic) {
        step.put("within", "1h");
      }
      add("unique", "never repeats", step);
    }
    return found;
  }

  private boolean categories() {
    if (!column.type().equals("string") || column.lengths() == null) {
      return false;
    }
    ColumnProfile.TextLengths lengths = column.lengths();
    if (column.distinct() <= MOST_CATEGORIES
        && column.distinct() == column.top().size()
        && column.values() >= LEAST_VALUES * column.distinct()
        && column.unique() == 0
        && lengths.max() <= LONGEST_CATEGORY) {
      String listed =
          column.top().stream()
              .map(each -> ExpressionEditor.quoted(each.value().toString()))
              .sorted()
              .collect(Collectors.joining(", "));
      whenPresent("values", "is one of " + listed, reference + " in (" + listed + ")");
    } else if (lengths.min() == lengths.max()) {
      whenPresent(
          "length",
          "has " + lengths.min() + " characters",
          "length(" + reference + ") == " + lengths.min());
    }
    return true;
  }

  /** The histogram's bounds are round, and leave some room. */
  private void range() {
    List<ColumnProfile.HistogramBin> bins = column.histogram();
    boolean numbers = List.of("integer", "decimal", "double").contains(column.type());
    if (numbers && column.nonFinite() == 0 && column.distinct() > 1 && !bins.isEmpty()) {
      ColumnProfile.HistogramBin last = bins.get(bins.size() - 1);
      Object high =
          column.max() != null && Order.compare(last.from(), column.max()) == 0
              ? last.from()
              : last.to();
      String span = "between " + Values.text(bins.get(0).from()) + " and " + Values.text(high);
      whenPresent("range", "is " + span, reference + " " + span);
    }
  }

  private void meaning() {
    String meaning = column.meaning();
    boolean typed = !List.of("string", "any").contains(column.type());
    if (meaning == null
        || List.of("text", "natural_language").contains(meaning)
        || (typed
            && List.of("integer", "decimal", "date", "boolean", "object", "list").contains(meaning))
        || column.validProportion() == null
        || column.validProportion() < LEAST_VALID) {
      return;
    }
    Map<String, Object> step = step("remove_invalid", "column", column.name());
    step.put("meaning", meaning);
    step.put("invalid", "reject");
    add("meaning", "is a valid " + meaning.replace('_', ' '), step);
  }

  /** A profile does not count the items of a list that are null. */
  private boolean isAlwaysThere() {
    return column.nulls() == 0 && !isInList;
  }

  private boolean holds(String name, String type) {
    ColumnProfile outer = report.column(name);
    return outer != null && outer.types().containsKey(type);
  }

  private void whenPresent(String kind, String rule, String condition) {
    assertion(kind, rule, isAlwaysThere() ? condition : reference + " is null or " + condition);
  }

  private void assertion(String kind, String rule, String condition) {
    add(
        kind,
        rule,
        isInList
            ? step("assert", "column", column.name(), "that", condition)
            : step("assert", "that", condition));
  }

  private void add(String kind, String rule, Map<String, Object> step) {
    found.add(
        new SuggestedCheck(column.name(), kind, column.name() + " " + rule, StepText.of(step)));
  }

  private String reference(String name) {
    String parent = parentOf(name);
    if (parent == null) {
      return BARE.matcher(name).matches() ? name : "column(" + ExpressionEditor.quoted(name) + ")";
    }
    String member = name.substring(parent.length() + 1);
    return reference(parent)
        + (BARE.matcher(member).matches()
            ? "." + member
            : "[" + ExpressionEditor.quoted(member) + "]");
  }

  /** The column of objects that a field is nested in, as opposed to having a dot in its name. */
  private @Nullable String parentOf(String name) {
    for (int dot = name.lastIndexOf('.'); dot >= 0; dot = name.lastIndexOf('.', dot - 1)) {
      if (holds(name.substring(0, dot), "object")) {
        return name.substring(0, dot);
      }
    }
    return null;
  }
}
