package io.refinery.engine.learn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest programs for some examples: one rule for all, or one for each kind of row. */
final class BranchSearch {
  private static final int MOST_PROGRAMS = 12;
  private static final int MOST_SEARCHES = 250;
  private static final int MOST_CONDITIONS_ALIKE = 3;
  private static final double EACH_BRANCH = 2.5;

  /** No two rules cost less than this, so one that does is not challenged. */
  private static final double SURELY_ONE_RULE = 11;

  private record Problem(List<Example> examples, List<InputRow> others) {
    Problem where(Predicate<InputRow> test) {
      return new Problem(
          examples.stream().filter(each -> test.test(each.row())).toList(),
          others.stream().filter(test).toList());
    }
  }

  private final List<Piece<String>> columns;
  private final List<Example> examples;
  private final List<InputRow> rows;
  private final List<DateReadings.Reading> dates;
  private final Map<Example, List<Part.Derived>> partsByLead = new HashMap<>();
  private final Map<Problem, Optional<Concatenation>> single = new HashMap<>();
  private final Set<List<Example>> hopeless = new HashSet<>();
  private final Map<Problem, List<Program>> branched = new HashMap<>();
  private List<Conditions.Condition> conditions = List.of();

  private BranchSearch(List<Piece<String>> columns, List<Example> examples, List<InputRow> others) {
    this.columns = columns;
    this.examples = examples;
    rows = Stream.concat(examples.stream().map(Example::row), others.stream()).toList();
    dates = DateReadings.of(columns, rows);
  }

  /**
   * @param others a few rows without an example, which the search weighs each part on
   * @param sample more rows, which show what values recur
   */
  static List<Program> find(
      List<Piece<String>> columns,
      List<Example> examples,
      List<InputRow> others,
      List<InputRow> sample) {
    BranchSearch search = new BranchSearch(columns, examples, others);
    List<Program> programs = new ArrayList<>();
    for (Concatenation result :
        ConcatenationSearch.find(search.parts(examples), examples, others, MOST_PROGRAMS)) {
      if (examples.size() > 1 || !result.isFixed()) {
        programs.add(Program.of(result));
      }
    }
    if (examples.size() > 1 && (programs.isEmpty() || programs.get(0).cost() > SURELY_ONE_RULE)) {
      search.conditions = Conditions.of(columns, search.dates, examples, search.rows, sample);
      search.branched(new Problem(examples, others)).stream()
          .filter(search::generalizes)
          .forEach(programs::add);
    }
    programs.sort(Comparator.comparingDouble(Program::cost));
    return programs;
  }

  private List<Program> branched(Problem problem) {
    List<Program> programs = branched.get(problem);
    if (programs != null) {
      return programs;
    }
    programs = new ArrayList<>();
    Map<List<Example>, Integer> tried = new HashMap<>();
    for (Conditions.Condition condition : conditions) {
      Problem met = problem.where(condition::holds);
      int count = met.examples.size();
      if (count == 0
          || count == problem.examples.size()
          || tried.merge(met.examples, 1, Integer::sum) > MOST_CONDITIONS_ALIKE) {
        continue;
      }
      Concatenation result = single(met);
      Problem rest = problem.where(row -> !condition.holds(row));
      for (Program otherwise : result == null ? List.<Program>of() : cheapest(rest)) {
        programs.add(
            otherwise.after(
                condition, Objects.requireNonNull(result), EACH_BRANCH + looseness(met, rest)));
      }
    }
    programs.sort(Comparator.comparingDouble(Program::cost));
    branched.put(problem, programs);
    return programs;
  }

  private List<Program> cheapest(Problem problem) {
    Concatenation result = single(problem);
    if (result != null && (result.cost() <= SURELY_ONE_RULE || problem.examples.size() == 1)) {
      return List.of(Program.of(result));
    }
    return Stream.concat(Stream.ofNullable(result).map(Program::of), branched(problem).stream())
        .min(Comparator.comparingDouble(Program::cost))
        .stream()
        .toList();
  }

  /** Rows that are built like an example should follow that example's rule. */
  private static double looseness(Problem met, Problem rest) {
    Set<List<String>> own = new HashSet<>();
    Set<List<String>> theirs = new HashSet<>();
    met.examples.forEach(example -> own.add(RowChoice.shape(example.row(), false)));
    rest.examples.forEach(example -> theirs.add(RowChoice.shape(example.row(), false)));
    long strays =
        met.others.stream()
                .map(row -> RowChoice.shape(row, false))
                .filter(shape -> theirs.contains(shape) && !own.contains(shape))
                .count()
            + rest.others.stream()
                .map(row -> RowChoice.shape(row, false))
                .filter(shape -> own.contains(shape) && !theirs.contains(shape))
                .count();
    return 2.0 * strays / Math.max(1, met.others.size() + rest.others.size());
  }

  private @Nullable Concatenation single(Problem problem) {
    if (hopeless.contains(problem.examples)) {
      return null;
    } else if (!single.containsKey(problem) && single.size() < MOST_SEARCHES) {
      Optional<Concatenation> found =
          ConcatenationSearch.find(parts(problem.examples), problem.examples, problem.others, 1)
              .stream()
              .findFirst();
      if (found.isEmpty()) {
        hopeless.add(problem.examples);
      }
      single.put(problem, found.map(result -> orFixed(result, problem)));
    }
    return single.getOrDefault(problem, Optional.empty()).orElse(null);
  }

  /** A result that takes next to nothing from its rows is fixed text, spelt from them by chance. */
  private static Concatenation orFixed(Concatenation result, Problem problem) {
    Example first = problem.examples.get(0);
    boolean same =
        problem.examples.stream().allMatch(example -> example.output().equals(first.output()));
    return same && (result.isFixed() || result.evidence(first.row()) <= 0)
        ? new Concatenation(
            List.of(new Part.Fixed(first.output())),
            Math.min(result.cost(), problem.examples.size() > 1 ? 2.5 : 4.5))
        : result;
  }

  /** Any examples can be met by a rule for each, which says nothing of other rows. */
  private boolean generalizes(Program program) {
    int remembered = 0;
    boolean supported = false;
    List<Example> left = new ArrayList<>(examples);
    boolean bounded = false;
    for (Program.Rule rule : program.rules()) {
      Conditions.Condition condition = rule.condition();
      List<Example> own =
          left.stream().filter(each -> condition == null || condition.holds(each.row())).toList();
      left.removeAll(own);
      bounded = condition == null ? bounded : condition.basis() == Conditions.Basis.BOUND;
      boolean isCategory = condition != null && condition.basis() == Conditions.Basis.CATEGORY;
      boolean holdsUp = own.size() > 1 || isCategory || !(rule.result().isFixed() || bounded);
      if (!holdsUp
          && bounded
          && !program.rules().stream().allMatch(each -> each.result().isFixed())) {
        // Two bounds can fence in any one example, and only labels for ranges are meant so.
        return false;
      }
      supported |= holdsUp;
      remembered += holdsUp ? 0 : 1;
    }
    return supported && remembered <= Math.max(1, examples.size() - program.rules().size() + 1);
  }

  /** Parts are proposed from the longest and the shortest row, and tried on the others. */
  private List<Part.Derived> parts(List<Example> some) {
    Comparator<Example> length =
        Comparator.comparingInt(example -> example.row().texts().toString().length());
    List<Part.Derived> parts = new ArrayList<>();
    for (Example lead :
        new LinkedHashSet<>(
            List.of(Collections.max(some, length), Collections.min(some, length)))) {
      parts.addAll(partsByLead.computeIfAbsent(lead, this::proposed));
    }
    return parts;
  }

  private List<Part.Derived> proposed(Example lead) {
    List<Part.Derived> parts = new ArrayList<>();
    columns.forEach(column -> parts.addAll(TextPieces.of(column, lead, examples, rows)));
    parts.addAll(NumberPieces.of(columns, dates, lead, examples, rows));
    parts.addAll(DatePieces.of(dates, lead, examples));
    return parts;
  }
}
