package io.refinery.engine.repair;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Cells that are missing, or differ from what another column decides. When a row breaks a rule,
 * either side could be wrong, so the blame goes to the one cell whose change makes the row whole.
 */
final class DecidedValues {
  private static final double LEAST_AGREEMENT = 0.85;

  /** Past this share of exceptions that repeat or have a reason, a rule is only a tendency. */
  private static final double MOST_REASONED = 0.25;

  private static final double LEAST_TO_FILL = 0.9;
  private static final double MOST_MISSING = 0.4;
  private static final double NEARLY_ALWAYS = 0.97;
  private static final int MANY_GROUPS = 10;
  private static final int LEAST_VOTES = 3;
  private static final int MOST_RULES = 3;

  private final List<Dependency> all;
  private final List<Dependency> telling;
  private final List<Dependency> rules;
  private final Map<Dependency, Set<Integer>> recurring = new HashMap<>();

  private DecidedValues(List<Dependency> dependencies) {
    all = dependencies;
    telling =
        dependencies.stream()
            .filter(each -> each.isTelling() && each.agreement() >= LEAST_AGREEMENT)
            .toList();
    rules =
        telling.stream()
            .filter(each -> isRule(each))
            .sorted(Comparator.comparingDouble(Dependency::agreement).reversed())
            .toList();
  }

  static List<Proposal> in(Table table) {
    DecidedValues found = new DecidedValues(Dependency.among(table.compared()));
    List<Proposal> proposals = new ArrayList<>();
    for (TableColumn column : table.compared()) {
      found.propose(column, false, proposals);
      if (column.nulls() <= MOST_MISSING * column.rows()) {
        found.propose(column, true, proposals);
      }
    }
    return proposals;
  }

  /** Slips are scattered. Portland in Maine recurs, and other columns bear it out. */
  private boolean isRule(Dependency rule) {
    TableColumn to = rule.to();
    Map<List<Integer>, List<Integer>> exceptions = new HashMap<>();
    for (int row = 0; row < to.rows(); row++) {
      if (isBroken(rule, row) && !isGap(to, row)) {
        exceptions
            .computeIfAbsent(
                List.of(rule.from().codeAt(row), to.codeAt(row)), first -> new ArrayList<>())
            .add(row);
      }
    }
    Set<Integer> recurs = new HashSet<>();
    int rows = exceptions.values().stream().mapToInt(List::size).sum();
    for (List<Integer> alike : exceptions.values()) {
      int row = alike.get(0);
      double likelihood =
          Math.max(
              to.count(to.codeAt(row)) / (double) (to.present() - to.count(rule.decidedAt(row))),
              1.0 / (to.distinct() - 1));
      double byChance = (1 - rule.agreement()) * rule.sizeAt(row) * likelihood;
      if (alike.size() > 2 + 3 * byChance
          || (alike.size() > 1 && alike.size() > MOST_REASONED * rule.sizeAt(row))) {
        recurs.addAll(alike);
      }
    }
    recurring.put(rule, recurs);
    return recurs.size() <= MOST_REASONED * rows;
  }

  private static boolean isBroken(Dependency rule, int row) {
    return rule.decidedAt(row) != TableColumn.NULL && rule.decidedAt(row) != rule.to().codeAt(row);
  }

  private void propose(TableColumn column, boolean missing, List<Proposal> proposals) {
    Set<Integer> mended = new HashSet<>();
    // A column has no more faults than its best rule has exceptions, so those of a weak one are
    // real.
    double faults =
        1
            - telling.stream()
                .filter(each -> each.to().equals(column))
                .mapToDouble(Dependency::agreement)
                .max()
                .orElse(0);
    double least = missing ? LEAST_TO_FILL : 1 - 2 * faults;
    for (Dependency rule :
        rules.stream()
            .filter(each -> each.to().equals(column) && each.agreement() >= least)
            .limit(MOST_RULES)
            .toList()) {
      Set<Integer> decided =
          rule.from().codes().map(rule::decidedBy).boxed().collect(Collectors.toSet());
      // A frequent value that the rule never gives is an exception that is meant, as Remote is
      // among offices.
      IntPredicate couldBeWrong =
          row ->
              decided.contains(column.codeAt(row))
                  || column.count(column.codeAt(row)) <= LEAST_VOTES
                  || isGap(column, row);
      Map<String, Object> values = new LinkedHashMap<>();
      int example = -1;
      for (int group :
          rule.from().codes().filter(code -> rule.decidedBy(code) != TableColumn.NULL).toArray()) {
        int[] rows =
            IntStream.of(rule.from().rowsOf(group))
                .filter(
                    row ->
                        isBroken(rule, row) && (column.codeAt(row) == TableColumn.NULL) == missing)
                .toArray();
        // The step sets every row of the group, so nearly each that it would change must be to
        // blame.
        if (!IntStream.of(rows).allMatch(mended::contains)
            && IntStream.of(rows).allMatch(couldBeWrong)
            && IntStream.of(rows).noneMatch(recurring.getOrDefault(rule, Set.of())::contains)
            && IntStream.of(rows).filter(row -> isToBlame(rule, row, rows.length)).count()
                >= LEAST_AGREEMENT * rows.length) {
          values.put(rule.from().text(group), literal(column.cell(rule.decidedBy(group))));
          IntStream.of(rows).forEach(mended::add);
          example = example < 0 ? rows[0] : example;
        }
      }
      if (example >= 0 && (missing || isName(rule) || rule.agreement() >= NEARLY_ALWAYS)) {
        proposals.add(proposal(rule, missing, values, example));
      }
    }
  }

  private boolean isToBlame(Dependency rule, int row, int alike) {
    TableColumn column = rule.to();
    int held = column.codeAt(row);
    int meant = rule.decidedAt(row);
    int votes = rule.votesAt(row);
    if (held == TableColumn.NULL
        ? votes < alike || votes < 0.75 * rule.sizeAt(row)
        : votes < LEAST_VOTES * alike) {
      return false;
    }
    if (held != TableColumn.NULL
        && telling.stream()
            .anyMatch(
                other ->
                    other.to().equals(column)
                        && other.decidedAt(row) == held
                        && other.agreement() >= rule.agreement() - 0.02)) {
      return false;
    }
    if (all.stream().anyMatch(other -> other.from().equals(column) && other.rulesOut(meant, row))) {
      return false;
    }
    int mendedByIt = 0;
    int mendedByTheOther = 0;
    boolean mutual = false;
    for (Dependency other : rules) {
      boolean broken = isBroken(other, row);
      mendedByIt += broken && involves(other, column) ? 1 : 0;
      mendedByTheOther += broken && involves(other, rule.from()) ? 1 : 0;
      mutual |= broken && other.from().equals(column) && other.to().equals(rule.from());
    }
    if (held != TableColumn.NULL && mendedByIt < 2 && !standsAlone(rule, votes)) {
      return false;
    }
    // Between two columns that decide each other, the code is trusted before the name.
    return isGap(column, row)
        || mendedByIt > mendedByTheOther
        || (mendedByIt == mendedByTheOther
            && (!mutual || (hasDigits(rule.from(), row) && !hasDigits(column, row))));
  }

  /** Whether a rule is evidence enough with no second one beside it. */
  private static boolean standsAlone(Dependency rule, int votes) {
    return rule.isBroad()
        && votes > LEAST_VOTES
        && (rule.from().distinct() >= MANY_GROUPS || rule.agreement() >= NEARLY_ALWAYS - 0.02);
  }

  /**
   * A price or a date may rightly change. A number that decides the other column in turn is a code.
   */
  private boolean isName(Dependency rule) {
    return rule.to().isText()
        || rules.stream()
            .anyMatch(other -> other.from().equals(rule.to()) && other.to().equals(rule.from()));
  }

  private static boolean isGap(TableColumn column, int row) {
    return column.codeAt(row) == TableColumn.NULL
        || Placeholders.saysUnknown(column.text(column.codeAt(row)));
  }

  private static boolean involves(Dependency rule, TableColumn column) {
    return rule.from().equals(column) || rule.to().equals(column);
  }

  private static boolean hasDigits(TableColumn column, int row) {
    return column.text(column.codeAt(row)).chars().anyMatch(Character::isDigit);
  }

  private static Object literal(Cell cell) {
    // As text it takes the column's type, and a browser does not round it.
    boolean plain =
        cell.value() instanceof Boolean
            || (cell.value() instanceof Number && cell.text().length() < 16);
    return plain ? cell.value() : Values.text(cell.value());
  }

  private Proposal proposal(Dependency rule, boolean missing, Map<String, Object> values, int row) {
    TableColumn column = rule.to();
    Map<String, Object> step =
        StepText.step(
            "set_by", "column", column.name(), "by", rule.from().name(), "values", values);
    if (missing) {
      step.put("only_missing", true);
    }
    return new Proposal(
        column,
        (missing ? "Fill in " : "Correct ") + column.name() + " from " + rule.from().name(),
        "%s decides %s in %s of the rows. Where it is %s, %d of %d have %s."
            .formatted(
                rule.from().name(),
                column.name(),
                Proposal.percent(rule.agreement()),
                Values.quote(rule.from().writtenAt(row)),
                rule.votesAt(row),
                rule.from().count(rule.from().codeAt(row)),
                Values.quote(column.text(rule.decidedAt(row)))),
        missing || isName(rule),
        List.of(step));
  }
}
