package io.refinery.engine.inference;

import io.refinery.engine.row.Finding;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Watches a column's fractions for one that is spelt in two ways, as the versions 3.1 and 3.10 are.
 * It remembers a bounded number. Past that, it is enough that one is padded with a zero beside a
 * shorter one.
 */
final class Fractions {
  private static final int MOST_REMEMBERED = 1_024;
  private static final int MOST_CHARACTERS = 15;
  private static final int PLACE_BITS = 4;
  private static final long PLACES = (1 << PLACE_BITS) - 1;
  private static final long NONE = 0;

  // An entry is a number without trailing zeros, its places, and the places it was written with.
  private long[] entries = new long[16];
  private int size;
  private long shortest = NONE;
  private long longestPadded = NONE;
  private Finding.@Nullable Codes clash;
  private boolean groupEndsInZero;

  /** Takes ASCII digits with a point among them. */
  void add(byte[] text, int from, int to) {
    int end = to;
    while (text[end - 1] == '0') {
      end--;
    }
    int point = end - 1;
    while (text[point] != '.') {
      point--;
    }
    int places = to - point - 1;
    groupEndsInZero |= places == 3 && end < to;
    boolean telling = places < places(shortest) || (end < to && places > places(longestPadded));
    if (point == end - 1 || to - from > MOST_CHARACTERS || (size == MOST_REMEMBERED && !telling)) {
      return;
    }
    long digits = 0;
    for (int at = text[from] == '-' ? from + 1 : from; at < end; at++) {
      digits = at == point ? digits : digits * 10 + text[at] - '0';
    }
    long signed = text[from] == '-' ? -digits : digits;
    add((signed << PLACE_BITS | (end - point - 1)) << PLACE_BITS | places);
  }

  void addAll(Fractions later) {
    for (long entry : later.entries) {
      add(entry);
    }
    add(later.shortest);
    add(later.longestPadded);
    clash = clash == null ? later.clash : clash;
    groupEndsInZero |= later.groupEndsInZero;
  }

  /** Whether a fraction of three places ends in 0, as thousands do and bare fractions do not. */
  boolean groupEndsInZero() {
    return groupEndsInZero;
  }

  Finding.@Nullable Codes codes() {
    return clash == null && size == MOST_REMEMBERED && places(shortest) < places(longestPadded)
        ? new Finding.Codes(spelt(shortest), spelt(longestPadded))
        : clash;
  }

  private void add(long entry) {
    if (entry == NONE) {
      return;
    }
    int places = places(entry);
    shortest = shortest == NONE || places < places(shortest) ? entry : shortest;
    if (places > places(entry >> PLACE_BITS) && places > places(longestPadded)) {
      longestPadded = entry;
    }
    if (size < MOST_REMEMBERED) {
      remember(entry);
    }
  }

  private void remember(long entry) {
    int at = placeOf(entry);
    if (entries[at] == NONE) {
      entries[at] = entry;
      if (++size * 2 > entries.length) {
        grow();
      }
    } else if (entries[at] != entry && clash == null) {
      clash = new Finding.Codes(spelt(entries[at]), spelt(entry));
    }
  }

  private int placeOf(long entry) {
    long number = entry >> PLACE_BITS;
    int at = (int) ((number * 0x9E3779B97F4A7C15L) >>> 40) & (entries.length - 1);
    while (entries[at] != NONE && entries[at] >> PLACE_BITS != number) {
      at = (at + 1) & (entries.length - 1);
    }
    return at;
  }

  private void grow() {
    long[] known = entries;
    entries = new long[known.length * 4];
    for (long entry : known) {
      if (entry != NONE) {
        entries[placeOf(entry)] = entry;
      }
    }
  }

  private static int places(long entry) {
    return (int) (entry & PLACES);
  }

  private static String spelt(long entry) {
    return BigDecimal.valueOf(entry >> (2 * PLACE_BITS), places(entry >> PLACE_BITS))
        .setScale(places(entry))
        .toPlainString();
  }
}
