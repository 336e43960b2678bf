package io.refinery.engine.repair;

import io.refinery.engine.cluster.SpellingIndex;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Labels;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rare values that are slips for frequent ones. The rest of a row is the best witness. Without it,
 * spelling counts only in a column whose real values are not themselves near each other.
 */
final class Misspellings {
  private static final int FREQUENT = 4;

  /** A slip is at least so many times rarer than what was meant. */
  private static final int RARER = 4;

  private static final int MOST_SEARCHED = 20_000;
  private static final int MOST_PAIRED = 2_000;
  private static final int MOST_LISTED = 3_000;
  private static final int SHORT = 5;
  private static final int HABIT = 5;
  private static final int CLEARLY = 5;

  /**
   * With this chance of a neighbour, as among first names, only a value that occurs once may be a
   * slip.
   */
  private static final double CROWDED = 0.1;

  /** Meanings with a closed list of values, of which none is a slip for another. */
  private static final Set<String> LISTED = Set.of("country", "us_state", "currency", "boolean");

  private final TableColumn column;
  private final List<Dependency> deciding;
  private final List<Dependency> decided;
  private final @Nullable Rule listed;
  private final Patterns patterns;
  private final Map<String, Integer> frequent = new HashMap<>();
  private final Set<String> usualWords = new HashSet<>();
  private final SpellingIndex index;
  private final Map<Integer, Integer> witnessed = new TreeMap<>();
  private final Map<Integer, Integer> oneEditOff = new TreeMap<>();
  private final Map<Integer, Integer> furtherOff = new TreeMap<>();
  private final Set<String> witnesses = new LinkedHashSet<>();
  private int rare;

  private Misspellings(TableColumn column, List<Dependency> dependencies, Meanings meanings) {
    this.column = column;
    deciding = dependencies.stream().filter(each -> each.to().equals(column)).toList();
    decided = dependencies.stream().filter(each -> each.from().equals(column)).toList();
    patterns = new Patterns(column);
    column
        .texts()
        .filter(code -> column.count(code) >= FREQUENT)
        .forEach(
            code ->
                frequent.merge(
                    Text.fold(column.text(code)),
                    code,
                    (one, other) ->
                        column.count((int) one) < column.count((int) other) ? other : one));
    index = new SpellingIndex(frequent.keySet());
    listed =
        frequent.isEmpty() || column.distinct() > MOST_LISTED ? null : listed(column, meanings);
    Map<String, Integer> uses = new HashMap<>();
    column
        .texts()
        .limit(MOST_SEARCHED)
        .forEach(
            code ->
                SpellingDistance.words(column.text(code)).stream()
                    .distinct()
                    .forEach(word -> uses.merge(word, 1, Integer::sum)));
    uses.forEach(
        (word, values) -> {
          if (values >= 3) {
            usualWords.add(word);
          }
        });
  }

  static List<Proposal> in(Table table, Meanings meanings) {
    List<Dependency> dependencies = Dependency.among(table.compared());
    return table.columns().stream()
        .filter(column -> column.isText() && column.distinct() < column.present())
        .flatMap(column -> new Misspellings(column, dependencies, meanings).proposals().stream())
        .toList();
  }

  private static @Nullable Rule listed(TableColumn column, Meanings meanings) {
    Meaning meaning = column.sample().meaning(meanings);
    return LISTED.contains(meaning.name()) || meaning.rule() instanceof Labels
        ? meaning.rule()
        : null;
  }

  private List<Proposal> proposals() {
    column.texts().limit(MOST_SEARCHED).forEach(this::judge);
    Map<Integer, Integer> sure = new TreeMap<>(witnessed);
    Map<Integer, Integer> likely = new TreeMap<>();
    int slips = witnessed.size() + oneEditOff.size();
    double chance = slips == 0 ? 0 : chanceOfANeighbour();
    // The rare values that are near no frequent one say how many real ones there are.
    double byChance = (Math.max(0, rare - slips - furtherOff.size()) + 1) * chance / (1 - chance);
    if (slips > 0 && slips >= CLEARLY * byChance) {
      for (Map.Entry<Integer, Integer> slip : oneEditOff.entrySet()) {
        int code = slip.getKey();
        if (chance < CROWDED || column.count(code) == 1) {
          (slips > 2 || isPlainOnItsOwn(code, slip.getValue()) ? sure : likely)
              .put(code, slip.getValue());
        }
      }
      if (slips >= HABIT && chance < CROWDED) {
        furtherOff.entrySet().stream()
            .filter(slip -> isAlone(slip.getKey()))
            .forEach(slip -> sure.put(slip.getKey(), slip.getValue()));
      }
    }
    return Stream.of(proposal(sure, true), proposal(likely, false))
        .filter(Objects::nonNull)
        .toList();
  }

  /**
   * How often real values are near each other says how likely a real rare one is to be near a
   * frequent one.
   */
  private double chanceOfANeighbour() {
    Map<String, Integer> real = new HashMap<>();
    column
        .texts()
        .filter(
            code ->
                !witnessed.containsKey(code)
                    && !oneEditOff.containsKey(code)
                    && !furtherOff.containsKey(code))
        .filter(
            code ->
                column.count(code) >= FREQUENT
                    || (column.count(code) > 1 && real.size() < MOST_PAIRED))
        .forEach(code -> real.put(Text.fold(column.text(code)), code));
    SpellingIndex spellings = new SpellingIndex(real.keySet());
    long pairs = 0;
    for (Map.Entry<String, Integer> each : real.entrySet()) {
      String text = column.text(each.getValue());
      pairs +=
          spellings.within(each.getKey(), 1, false).keySet().stream()
              .map(near -> column.text(real.getOrDefault(near, each.getValue())))
              .filter(other -> !other.equals(text) && !SpellingDistance.differInSense(text, other))
              .count();
    }
    // A few values that are far apart do not show that all are.
    return Math.min(
        0.8, (pairs + 0.1) / (real.size() * (real.size() - 1.0) + 10) * frequent.size());
  }

  /** Two slips at once do not recur, and nor are they a letter away from what does. */
  private boolean isAlone(int code) {
    return column.count(code) == 1
        && furtherOff.keySet().stream()
            .filter(other -> column.count((int) other) > 1)
            .limit(MOST_PAIRED / 10)
            .noneMatch(other -> SpellingDistance.edits(column.text(code), column.text(other)) <= 1);
  }

  /** In a column that shows no habit of slips, Glass beside Grass may well be meant. */
  private boolean isPlainOnItsOwn(int code, int meant) {
    String found = column.text(code);
    return column.count(code) <= 2
        && isRarer(code, meant, 2 * RARER)
        && (column.text(meant).length() > SHORT
            || SpellingDistance.isFumbled(found, column.text(meant)));
  }

  private void judge(int code) {
    Cell cell = column.cell(code);
    if (column.count(code) * RARER > column.present() || (listed != null && listed.accepts(cell))) {
      return;
    }
    Map<Integer, Integer> votes = new HashMap<>();
    Set<String> voters = new LinkedHashSet<>();
    int[] rows = column.rowsOf(code);
    for (Dependency each : deciding) {
      for (int row : rows) {
        int meant = each.decidedAt(row);
        if (meant != TableColumn.NULL
            && (each.isTelling() || meant == code)
            && canVote(each, row, code, meant)) {
          votes.merge(meant, 1, Integer::sum);
          voters.add(each.from().name());
        }
      }
    }
    int all = votes.values().stream().mapToInt(Integer::intValue).sum();
    if (votes.getOrDefault(code, 0) * 3 > all) {
      return;
    }
    rare += column.count(code) < FREQUENT ? 1 : 0;
    List<Integer> near =
        votes.keySet().stream()
            .filter(
                meant ->
                    isRarer(code, meant, 2)
                        && SpellingDistance.isNear(cell.text(), column.text(meant)))
            .toList();
    int best = near.stream().max(Comparator.comparing(votes::get)).orElse(TableColumn.NULL);
    if (best == TableColumn.NULL) {
      bySpelling(code, rows);
    } else if (votes.getOrDefault(best, 0) * 3 >= all * 2
        && votes.getOrDefault(best, 0) * 2 >= rows.length
        && agreement(rows, best) >= 0) {
      witnessed.put(code, best);
      witnesses.addAll(voters);
    }
  }

  /** Another digit makes another value, unless the witness is a strong one. */
  private boolean canVote(Dependency each, int row, int code, int meant) {
    return (each.agreement() >= 0.9 && each.votesAt(row) >= FREQUENT)
        || !SpellingDistance.differInDigits(column.text(code), column.text(meant));
  }

  private void bySpelling(int code, int[] rows) {
    String text = column.text(code);
    String folded = Text.fold(text);
    int allowed = text.length() >= 24 ? 3 : text.length() >= 8 ? 2 : 1;
    Map<Integer, Integer> edits = new HashMap<>();
    for (String near : index.within(folded, Math.max(2, allowed), false).keySet()) {
      int meant = frequent.getOrDefault(near, code);
      int distance =
          SpellingDistance.isOneConfusion(folded, near) ? 1 : SpellingDistance.edits(folded, near);
      if (distance <= allowed
          && isRarer(code, meant, RARER)
          && couldBeSlip(code, meant)
          && agreement(rows, meant) >= 0) {
        edits.put(meant, distance);
      }
    }
    List<Integer> ranked =
        edits.keySet().stream()
            .sorted(
                Comparator.<Integer, Integer>comparing(edits::get)
                    .thenComparing(meant -> -column.count((int) meant)))
            .toList();
    if (ranked.isEmpty()
        || (ranked.size() > 1
            && Objects.equals(edits.get(ranked.get(0)), edits.get(ranked.get(1)))
            && !isRarer(ranked.get(1), ranked.get(0), 10))) {
      return;
    }
    int meant = ranked.get(0);
    boolean oneEdit = edits.getOrDefault(meant, 0) <= 1;
    boolean plain = oneEdit && (isMalformed(code, meant) || text.indexOf('\uFFFD') >= 0);
    (plain ? witnessed : oneEdit ? oneEditOff : furtherOff).put(code, meant);
  }

  private boolean couldBeSlip(int code, int meant) {
    String found = column.text(code);
    String usual = column.text(meant);
    if (isMalformed(code, meant)) {
      return usual.length() > 1;
    }
    List<String> gained = SpellingDistance.wordsOnlyIn(found, usual);
    return usual.length() >= 3
        && !SpellingDistance.differInSense(found, usual)
        && (gained.isEmpty() || !usualWords.containsAll(gained));
  }

  /** Whether the column's meaning or fixed pattern takes the one value, but not the other. */
  private boolean isMalformed(int code, int meant) {
    if (listed != null) {
      return listed.accepts(column.cell(meant));
    }
    String found = column.text(code);
    return patterns.fitsFixed(column.text(meant))
        && found.length() == column.text(meant).length()
        && !patterns.fitsFixed(found)
        && patterns.share(patterns.of(code)) < 0.02
        && agreement(column.rowsOf(code), meant) > 0;
  }

  /**
   * How many more of the cells that this column decides suit the value than do not, in these rows.
   */
  private int agreement(int[] rows, int meant) {
    int lead = 0;
    for (Dependency each : decided) {
      int expected = each.decidedBy(meant);
      TableColumn other = each.to();
      int[] held =
          IntStream.of(rows)
              .map(other::codeAt)
              .filter(code -> code != TableColumn.NULL && expected != TableColumn.NULL)
              .toArray();
      if (IntStream.of(rows).filter(row -> each.rulesOut(meant, row)).count() * 2 > rows.length) {
        return -1;
      }
      for (int code : each.isTelling() ? held : new int[0]) {
        lead +=
            code == expected
                ? 1
                : SpellingDistance.isNear(other.text(code), other.text(expected)) ? 0 : -1;
      }
    }
    return lead;
  }

  private boolean isRarer(int code, int than, int times) {
    return code != than && column.count(code) * times <= column.count(than);
  }

  private @Nullable Proposal proposal(Map<Integer, Integer> slips, boolean sure) {
    if (slips.isEmpty()) {
      return null;
    }
    Map<String, Object> values = new LinkedHashMap<>();
    for (Map.Entry<Integer, Integer> slip : slips.entrySet()) {
      // What was meant may itself be a slip that several rows have.
      values.put(
          column.text(slip.getKey()),
          column.cell(slips.getOrDefault(slip.getValue(), slip.getValue())).value());
    }
    Map.Entry<Integer, Integer> first = slips.entrySet().iterator().next();
    String evidence =
        "%s is in %s, and %s in %d."
            .formatted(
                Values.quote(column.text(first.getKey())),
                Proposal.count(column.count((int) first.getKey()), "row"),
                Values.quote(column.text(first.getValue())),
                column.count((int) first.getValue()));
    return new Proposal(
        column,
        "Correct " + Proposal.count(slips.size(), "rare misspelling"),
        sure && !witnesses.isEmpty()
            ? evidence
                + " Rows with the same "
                + witnesses.iterator().next()
                + " have the frequent spelling."
            : evidence,
        sure,
        List.of(StepText.step("standardize", "column", column.name(), "values", values)));
  }
}
