package io.refinery.engine.cluster;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Proposes how a column's values, each given with its count, could be standardized. What is past a
 * limit is an {@link IllegalArgumentException} with a message for the user.
 */
public final class Clusters {
  /** A value may differ by one edit for each four letters, or all short ones would be alike. */
  private static final int LETTERS_FOR_AN_EDIT = 4;

  public static final int USUAL_EDITS = 2;

  private Clusters() {}

  /**
   * Groups values around the most frequent ones. Each is like its group's spelling itself, never
   * just like another member, so that no chain of small steps joins things that differ.
   */
  public static List<Proposal> among(Map<String, Long> counts, Method method, int edits) {
    requireWithinLimits(counts, edits);
    Function<String, List<String>> keysOf = method.keys();
    Map<String, List<String>> keys = new HashMap<>();
    Map<String, List<String>> unplaced = new HashMap<>();
    List<String> values = byFrequency(counts);
    for (String value : values) {
      List<String> own = keysOf.apply(value).stream().filter(key -> !key.isBlank()).toList();
      keys.put(value, own);
      own.forEach(key -> unplaced.computeIfAbsent(key, first -> new ArrayList<>()).add(value));
    }
    SpellingIndex spellings =
        method == Method.EDIT_DISTANCE ? new SpellingIndex(unplaced.keySet()) : null;
    Set<String> placed = new HashSet<>();
    List<Proposal> proposals = new ArrayList<>();
    for (String centre : values) {
      if (!placed.add(centre)) {
        continue;
      }
      Map<String, Long> members = new LinkedHashMap<>();
      for (String key : Objects.requireNonNull(keys.get(centre))) {
        for (String near :
            spellings == null
                ? Set.of(key)
                : spellings.within(key, allowed(key, edits), true).keySet()) {
          Objects.requireNonNullElse(unplaced.remove(near), List.<String>of()).stream()
              .filter(placed::add)
              .forEach(member -> members.put(member, counts.getOrDefault(member, 0L)));
        }
      }
      if (!members.isEmpty()) {
        proposals.add(new Proposal(centre, members, List.of()));
      }
    }
    return byRows(proposals);
  }

  /** Proposes, for each value that a dataset's column lacks, the nearest that it has. */
  public static List<Proposal> towards(
      Map<String, Long> counts, Dataset dataset, String column, int edits) {
    requireWithinLimits(counts, edits);
    if (dataset.rowSchema().find(column) == null) {
      throw new IllegalArgumentException(
          "the reference has no column \""
              + column
              + "\"; "
              + Spelling.suggest(column, dataset.rowSchema().names()));
    }
    KeyIndex valid = dataset.index(column, false);
    Spellings reference = Spellings.of(dataset, column, new KeyRule(true, true));
    if (!reference.isWhole()) {
      throw new IllegalArgumentException(Limits.TOO_MANY_SPELLINGS);
    }
    Map<List<String>, Map<String, Long>> valuesByNearest = new LinkedHashMap<>();
    for (String value : byFrequency(counts)) {
      List<String> nearest =
          valid.contains(value, value)
              ? List.of()
              : reference
                  .nearest(value, Math.max(Math.min(edits, 1), allowed(value, edits)))
                  .stream()
                  .flatMap(List::stream)
                  .map(Cell::text)
                  .toList();
      if (!nearest.isEmpty()) {
        valuesByNearest
            .computeIfAbsent(nearest, first -> new LinkedHashMap<>())
            .put(value, counts.getOrDefault(value, 0L));
      }
    }
    return byRows(
        valuesByNearest.entrySet().stream()
            .map(
                each ->
                    new Proposal(
                        each.getKey().get(0),
                        each.getValue(),
                        each.getKey().stream().skip(1).toList()))
            .toList());
  }

  private static void requireWithinLimits(Map<String, Long> counts, int edits) {
    if (edits < 1 || edits > Limits.EDITS) {
      throw new IllegalArgumentException("edits is 1 to " + Limits.EDITS);
    } else if (counts.size() > Limits.SPELLINGS) {
      throw new IllegalArgumentException(Limits.TOO_MANY_SPELLINGS);
    }
  }

  private static int allowed(String value, int edits) {
    return Math.min(edits, value.length() / LETTERS_FOR_AN_EDIT);
  }

  /** Among equally frequent spellings, one without stray spaces is the better one to keep. */
  private static List<String> byFrequency(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(each -> each.getKey().length() - Text.strip(each.getKey()).length()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static List<Proposal> byRows(List<Proposal> proposals) {
    return proposals.stream().sorted(Comparator.comparingLong(Proposal::rows).reversed()).toList();
  }
}
