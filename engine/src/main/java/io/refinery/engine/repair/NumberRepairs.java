package io.refinery.engine.repair;

import io.refinery.engine.step.StepText;
import io.refinery.engine.suggestion.Amounts;
import io.refinery.engine.suggestion.Units;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Numbers that are text because of their units, signs or marks. */
final class NumberRepairs {
  private static final double MOST = 0.8;

  /** A spelling that this share of the amounts have is a habit, not a slip. */
  private static final double HABIT = 0.05;

  private static final Pattern NOISE = Pattern.compile(".*\\.[0-9]*(0{9}|9{9})[0-9]{1,3}");

  private NumberRepairs() {}

  /** A few decimal commas among points, or the other way round. */
  static @Nullable Proposal decimalCommas(TableColumn column) {
    Amounts amounts = amounts(column);
    if (amounts == null || !amounts.marks().isMixed()) {
      return null;
    }
    return new Proposal(
        column,
        "Write decimal commas as points",
        "The numbers have both marks, and a comma before one or two digits cannot stand between thousands.",
        true,
        List.of(
            StepText.step(
                "replace",
                "column",
                column.name(),
                "pattern",
                "^(\\D*\\d+),(\\d\\d?)(\\D*)$",
                "with",
                "$1.$2$3")));
  }

  /** Slips in the one word that follows nearly every number. */
  static @Nullable Proposal misspeltUnits(TableColumn column) {
    Amounts amounts = amounts(column);
    if (amounts == null) {
      return null;
    }
    Map.Entry<String, Long> usual =
        Collections.max(amounts.spellings().entrySet(), Map.Entry.comparingByValue());
    String unit = usual.getKey();
    Map<String, Object> mended = new LinkedHashMap<>();
    amounts
        .byCell()
        .forEach(
            (cell, amount) -> {
              String own = amount.unit();
              if (unit.length() >= 5
                  && amounts.spellings().getOrDefault(own, 0L) < HABIT * usual.getValue()
                  && !own.contains(unit)
                  && !Units.of(own).equals(Units.of(unit))
                  && !Units.isKnown(Units.of(own))
                  && SpellingDistance.edits(own, unit) <= unit.length() / 4) {
                mended.put(cell.text(), cell.text().replace(own, unit));
              }
            });
    return mended.isEmpty() || usual.getValue() < MOST * amounts.count()
        ? null
        : new Proposal(
            column,
            "Correct the spelling of " + Values.quote(unit),
            "It follows %s, and nearly so in %s."
                .formatted(
                    Proposal.count(usual.getValue(), "number"), Proposal.some(mended.keySet())),
            true,
            List.of(StepText.step("standardize", "column", column.name(), "values", mended)));
  }

  /** One unit, written in one way on every number, is no fault, so that is left to the user. */
  static @Nullable Proposal units(TableColumn column) {
    Amounts amounts = amounts(column);
    NumberText reading = amounts == null ? NumberText.PLAIN : amounts.readings().get(0);
    Map<String, Object> step = amounts == null ? null : amounts.withoutUnit(reading);
    if (amounts == null || step == null || amounts.areCodes()) {
      return null;
    }
    List<String> written =
        amounts.spellings().keySet().stream().filter(unit -> !unit.isEmpty()).toList();
    long bare = amounts.spellings().getOrDefault("", 0L);
    boolean divides = step.containsKey("factors");
    List<Map<String, Object>> steps = new ArrayList<>();
    if (amounts.others().isEmpty()) {
      steps.add(step);
      steps.addAll(withoutNoise(column, amounts, divides));
    } else if (!divides) {
      String unit = "(?:" + Proposal.anyOf(written) + ")?";
      steps.add(
          StepText.step(
              "replace",
              "column",
              column.name(),
              "pattern",
              "^(-?)" + unit + " ?([\\d.,]+) ?" + unit + "$",
              "with",
              "$1$2"));
    } else {
      return null;
    }
    String evidence =
        bare == 0
            ? "All %s have the one unit, written %s."
                .formatted(Proposal.count(amounts.count(), "number"), Proposal.some(written))
            : "%s have %s, and %s none. %s"
                .formatted(
                    Proposal.count(amounts.count() - bare, "number"),
                    Proposal.some(written),
                    bare == 1 ? "1 has" : bare + " have",
                    divides
                        ? "They are a hundred times as large as those."
                        : "They are amounts of the same kind.");
    return new Proposal(
        column,
        divides
            ? "Turn percentages into fractions like the rest"
            : "Take " + amounts.unit() + " off the numbers",
        evidence,
        amounts.readings().size() == 1 && (bare > 0 || areSpeltInSeveralWays(amounts)),
        steps);
  }

  /** Text that is all numbers, once the other repairs are made or its marks are known. */
  static @Nullable Proposal type(TableColumn column, boolean wasRepaired) {
    Amounts amounts = amounts(column);
    if (amounts == null
        || !amounts.spellings().keySet().equals(Set.of(""))
        || !amounts.others().isEmpty()
        || amounts.areCodes()
        || column.sample().isNamedAsCodes()) {
      return null;
    }
    String dressed =
        column
            .texts()
            .mapToObj(column::text)
            .filter(text -> NumberText.PLAIN.parse(text) == null || text.startsWith("+"))
            .findFirst()
            .orElse(null);
    if (dressed == null && !wasRepaired) {
      return null;
    }
    NumberText reading = amounts.readings().get(0);
    String type = amounts.areWhole(reading) ? "integer" : "decimal";
    return new Proposal(
        column,
        "Convert to " + type,
        dressed == null
            ? "Once it is repaired, every value is a number."
            : "Every value is a number, where %s is %s."
                .formatted(Values.quote(dressed), reading.parseSigned(dressed)),
        amounts.readings().size() == 1,
        List.of(
            Amounts.marked(
                StepText.step("convert", "column", column.name(), "to", type), reading)));
  }

  static boolean areSpeltInSeveralWays(Amounts amounts) {
    return amounts.unit() != null
        && amounts.spellings().keySet().stream()
                // The singular is grammar, not another habit.
                .filter(
                    unit ->
                        !amounts.spellings().containsKey(unit + "s")
                            || Units.isKnown(Units.of(unit)))
                .count()
            > 1;
  }

  /** A program that added the signs may have left 0.07200000000000001 for 0.072. */
  private static List<Map<String, Object>> withoutNoise(
      TableColumn column, Amounts amounts, boolean divided) {
    Map<Boolean, List<String>> byNoise =
        amounts.byCell().values().stream()
            .map(Amount::number)
            .collect(Collectors.partitioningBy(NOISE.asMatchPredicate()));
    List<String> noisy = byNoise.getOrDefault(true, List.of());
    int digits =
        byNoise.getOrDefault(false, List.of()).stream()
            .map(NumberText.POINT::parse)
            .filter(Objects::nonNull)
            .mapToInt(BigDecimal::scale)
            .max()
            .orElse(Integer.MAX_VALUE);
    if (noisy.isEmpty() || digits > 6) {
      return List.of();
    }
    for (String number : noisy) {
      BigDecimal meant = NumberText.POINT.parse(number);
      digits =
          meant == null
              ? digits
              : Math.max(digits, meant.round(new MathContext(12)).stripTrailingZeros().scale());
    }
    return List.of(
        StepText.step(
            "round", "column", column.name(), "digits", (long) digits + (divided ? 2 : 0)));
  }

  /** Null unless most of a column's texts are amounts. */
  private static @Nullable Amounts amounts(TableColumn column) {
    if (!column.isText()
        || column.count(code -> column.text(code).chars().anyMatch(Character::isDigit)) * 2
            < column.present()) {
      return null;
    }
    Amounts amounts = new Amounts(column.sample());
    return amounts.count() * 3 > column.present() * 2L ? amounts : null;
  }
}
