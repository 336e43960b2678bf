package io.refinery.engine.repair;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values that stand in another column than their own: swapped, moved, or run into a neighbour. */
final class WrongColumns {
  private static final Pattern GAP = Pattern.compile("[,\\s]+");
  private static final int MOST_LISTED = 300;
  private static final int LONGEST_VALUE = 120;

  /** How many times likelier a value must be in the other column than where it stands. */
  private static final int LIKELIER = 5;

  private static final double USUAL = 0.3;
  private static final double COMMON = 0.1;
  private static final double UNUSUAL = 0.15;

  private final Patterns here;
  private final Patterns there;
  private final TableColumn holder;
  private final TableColumn owner;

  private WrongColumns(Patterns here, Patterns there) {
    this.here = here;
    this.there = there;
    holder = here.column();
    owner = there.column();
  }

  static List<Proposal> in(Table table) {
    List<Patterns> columns = table.compared().stream().map(Patterns::new).toList();
    List<Proposal> found = new ArrayList<>();

    for (Patterns here : columns) {
      for (Patterns there : columns) {
        if (!here.equals(there) && here.column().isText()) {
          WrongColumns pair = new WrongColumns(here, there);
          int[] strays = pair.strays();
          // A swap that is seen from both sides finds nothing left to do the second time.
          Stream.of(
                  pair.swapped(strays), pair.moved(strays), pair.runInto(true), pair.runInto(false))
              .filter(Objects::nonNull)
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  /** The rows in which the holder has a value that is much likelier in the owner. */
  private int[] strays() {
    return holder
        .codes()
        .filter(code -> isStrayByPattern(code) || isStrayByValue(code))
        .flatMap(code -> IntStream.of(holder.rowsOf(code)))
        .toArray();
  }

  private boolean isStrayByPattern(int code) {
    double own = here.share(here.of(code));
    return own <= UNUSUAL
        && !here.of(code).isEmpty()
        && there.share(here.of(code)) >= Math.max(COMMON, LIKELIER * own);
  }

  private boolean isStrayByValue(int code) {
    int elsewhere = owner.count(owner.codeOf(holder.text(code)));
    return elsewhere >= 3
        && elsewhere / (double) owner.present()
            >= LIKELIER * holder.count(code) / (double) holder.present();
  }

  private @Nullable Proposal swapped(int[] strays) {
    if (strays.length == 0 || !owner.isText()) {
      return null;
    }
    WrongColumns back = new WrongColumns(there, here);
    boolean fewValues =
        owner.count(code -> owner.count(code) > 2) > (1 - UNUSUAL) * owner.present();
    IntPredicate comesBack =
        code ->
            back.isStrayByPattern(code)
                || back.isStrayByValue(code)
                || (fewValues && owner.count(code) <= 2 && here.share(there.of(code)) >= COMMON);
    int[] rows =
        IntStream.of(strays)
            .filter(
                row -> owner.codeAt(row) != TableColumn.NULL && comesBack.test(owner.codeAt(row)))
            .toArray();
    double byChance = owner.count(comesBack) / (double) owner.present();
    String mine = condition(rows);
    String theirs = back.condition(rows);
    // Strays on both sides must meet far more often than chance would have them.
    if (rows.length < Math.max(USUAL, 3 * byChance) * strays.length
        || mine == null
        || theirs == null) {
      return null;
    }
    Map<String, Object> step =
        StepText.step(
            "replace_if",
            "columns",
            List.of(holder.name(), owner.name()),
            "when",
            mine + " and " + theirs,
            "expression",
            "if($col == %1$s, %2$s, %1$s)".formatted(holder.reference(), owner.reference()));
    return proposal(
        "Swap values back between %s and %s".formatted(holder.name(), owner.name()),
        "In %s each holds what is usual in the other, such as %s and %s."
            .formatted(
                Proposal.count(rows.length, "row"),
                Values.quote(holder.writtenAt(rows[0])),
                Values.quote(owner.writtenAt(rows[0]))),
        List.of(step));
  }

  private @Nullable Proposal moved(int[] strays) {
    int[] rows =
        IntStream.of(strays).filter(row -> owner.codeAt(row) == TableColumn.NULL).toArray();
    String condition = condition(rows);
    double byChance = owner.nulls() / (double) owner.rows();
    if (rows.length < 2
        || rows.length < Math.max(0.5, 3 * byChance) * strays.length
        || condition == null) {
      return null;
    }
    return proposal(
        "Move values from %s to %s".formatted(holder.name(), owner.name()),
        "In %s %s is missing, and %s holds what is usual there, such as %s."
            .formatted(
                Proposal.count(rows.length, "row"),
                owner.name(),
                holder.name(),
                Values.quote(holder.writtenAt(rows[0]))),
        List.of(
            filling(condition, holder.reference()),
            StepText.step(
                "replace_if",
                "column",
                holder.name(),
                "when",
                condition + " and $col == to_string(" + owner.reference() + ")",
                "expression",
                "null")));
  }

  /** The owner's value stands at one end of the holder's, as in "Portland OR" without a state. */
  private @Nullable Proposal runInto(boolean atEnd) {
    if (owner.nulls() < 2) {
      return null;
    }
    Map<Integer, String> parts = new LinkedHashMap<>();
    int lacking = 0;
    for (int row = 0; row < owner.rows(); row++) {
      String part =
          owner.codeAt(row) == TableColumn.NULL ? partOf(holder.codeAt(row), atEnd) : null;
      if (part != null) {
        parts.put(row, part);
        lacking++;
      }
    }
    if (lacking < 3) {
      return null;
    }
    int anywhere = holder.count(code -> partOf(code, atEnd) != null);
    double elsewhere = (anywhere - lacking + 1.0) / (owner.present() + 1);
    Set<String> found = new LinkedHashSet<>(parts.values());
    boolean fixed = found.stream().allMatch(there::fitsFixed);
    long leaveUsual =
        parts.entrySet().stream()
            .filter(
                each ->
                    here.isUsual(
                        rest(holder.text(holder.codeAt(each.getKey())), each.getValue(), atEnd)))
            .count();
    if (leaveUsual < (1 - USUAL) * lacking
        || lacking < 2 * LIKELIER * elsewhere * owner.nulls()
        || (!fixed && found.size() > MOST_LISTED)) {
      return null;
    }
    String part = "(" + (fixed ? there.fixed() : Proposal.anyOf(found)) + ")";
    String pattern = ExpressionEditor.quoted(atEnd ? GAP + part + "$" : "^" + part + GAP);
    String taken = "extract(%s, %s, 1)".formatted(holder.reference(), pattern);
    return proposal(
        "Move the %s of %s to %s".formatted(atEnd ? "end" : "start", holder.name(), owner.name()),
        "%d of the %d rows without %s have one in %s, as in %s. Of the other rows, %d do."
            .formatted(
                lacking,
                owner.nulls(),
                owner.name(),
                holder.name(),
                Values.quote(holder.writtenAt(parts.keySet().iterator().next())),
                anywhere - lacking),
        List.of(
            filling("matches(%s, %s)".formatted(holder.reference(), pattern), taken),
            StepText.step(
                "replace_if",
                "column",
                holder.name(),
                "when",
                taken + " == to_string(" + owner.reference() + ")",
                "expression",
                "replace_pattern($col, " + pattern + ", '')")));
  }

  /**
   * The longest run of words at that end which is one of the owner's values, or has their pattern.
   */
  private @Nullable String partOf(int code, boolean atEnd) {
    String text =
        code == TableColumn.NULL || holder.text(code).length() > LONGEST_VALUE
            ? ""
            : holder.text(code);
    return GAP.matcher(text)
        .results()
        .filter(gap -> gap.start() > 0 && gap.end() < text.length())
        .map(gap -> atEnd ? text.substring(gap.end()) : text.substring(0, gap.start()))
        .filter(
            part ->
                owner.codeOf(part) != TableColumn.NULL
                    || (there.fixed() != null && there.fitsFixed(part)))
        .max(Comparator.comparingInt(String::length))
        .orElse(null);
  }

  private static String rest(String text, String part, boolean atEnd) {
    String rest =
        atEnd ? text.substring(0, text.length() - part.length()) : text.substring(part.length());
    return rest.replaceAll("^" + GAP + "|" + GAP + "$", "");
  }

  private Map<String, Object> filling(String condition, String text) {
    Type type = owner.isText() ? Type.STRING : Values.typeOf(owner.cell(0).value());
    return StepText.step(
        "replace_if",
        "column",
        owner.name(),
        "when",
        "$col is null and " + condition,
        "expression",
        type == Type.STRING
            ? text
            : "try(to_%s(%s))"
                .formatted(
                    type.isNumber() && owner.column().type() != Type.INTEGER ? Type.DECIMAL : type,
                    text));
  }

  /** What tells the holder's values in these rows from those that belong there. */
  private @Nullable String condition(int[] rows) {
    int[] codes = IntStream.of(rows).map(holder::codeAt).distinct().toArray();
    if (codes.length > 0 && IntStream.of(codes).allMatch(this::isStrayByPattern)) {
      String patterns =
          IntStream.of(codes)
              .mapToObj(here::of)
              .distinct()
              .collect(Collectors.joining("|", "^(?:", ")$"));
      return "matches(%s, %s)".formatted(holder.reference(), ExpressionEditor.quoted(patterns));
    }
    return codes.length == 0 || codes.length > MOST_LISTED
        ? null
        : IntStream.of(codes)
            .mapToObj(code -> ExpressionEditor.quoted(holder.text(code)))
            .collect(Collectors.joining(", ", holder.reference() + " in (", ")"));
  }

  private Proposal proposal(String title, String evidence, List<Map<String, Object>> steps) {
    return new Proposal(List.of(holder.name(), owner.name()), title, evidence, true, steps);
  }
}
