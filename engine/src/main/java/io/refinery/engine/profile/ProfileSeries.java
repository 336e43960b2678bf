package io.refinery.engine.profile;

import io.refinery.contracts.Limits;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What is remembered of profiles that will all be merged into one. Once a column is sure to be past
 * the exact limit in that one, later profiles sketch it themselves, and so need not store and merge
 * each of its values.
 */
public final class ProfileSeries {
  /** Fewer different values cost less to pass on than sketches do. */
  private static final int WORTH_SKETCHES = 16_000;

  private static final int WORTH_WATCHING = 4_000;
  private static final int BITS = 1 << 18;
  private static final int MOST_WATCHED = 256;

  private final Set<String> pastLimit = new HashSet<>();
  // Each value sets one bit, so a column has at least as many different values as bits set.
  private final Map<String, BitSet> seen = new HashMap<>();

  /** Tells a profile, before it takes rows, what the earlier ones have shown. */
  public void prepare(Profile next) {
    next.sketchEarly(Set.copyOf(pastLimit), WORTH_SKETCHES);
  }

  /** Takes note of a profile that has all its rows. */
  public void add(Profile done) {
    for (String column : done.columns()) {
      if (!pastLimit.contains(column)
          && pastLimit.size() < Limits.PROFILE_COLUMNS
          && passesLimit(column, done.statistics(column))) {
        pastLimit.add(column);
        seen.remove(column);
      }
    }
  }

  private boolean passesLimit(String column, ColumnStatistics statistics) {
    KeyList values = statistics.exactCounts();
    if (values == null) {
      return true;
    } else if (values.size() < WORTH_WATCHING
        || (seen.size() == MOST_WATCHED && !seen.containsKey(column))) {
      return false;
    }
    BitSet bits = seen.computeIfAbsent(column, any -> new BitSet(BITS));
    for (long hash : values.hashes()) {
      bits.set((int) hash & (BITS - 1));
    }
    return bits.cardinality() > Limits.PROFILE_EXACT_VALUES;
  }

  /** About how many bytes it takes. */
  public int memory() {
    return seen.size() * (BITS / Byte.SIZE) + (pastLimit.size() + 1) * 256;
  }
}
