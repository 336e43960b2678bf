package io.refinery.engine.dataset;

/**
 * The keys of one or two words, each held in its own place. A stream's records push an index out of
 * the processor's cache, so a look-up costs what it waits for memory: here once, and not twice.
 */
final class ShortKeys {
  static final int WORDS = 2;

  /** So many keys take 2 MB. */
  static final int MOST = 90_000;

  private final long[] places;

  ShortKeys(int keys) {
    places = new long[Integer.highestOneBit(keys + keys / 3 + 1) * 2 * WORDS];
  }

  /** The first word is never 0, and tells whether there is a second. */
  void add(long hash, long first, long second) {
    int place = placeOf(hash, first, second);
    places[place] = first;
    places[place + 1] = second;
  }

  boolean contains(long hash, long first, long second) {
    return places[placeOf(hash, first, second)] != 0;
  }

  private int placeOf(long hash, long first, long second) {
    int last = places.length - WORDS;
    int place = (int) hash & last;
    while (places[place] != 0 && (places[place] != first || places[place + 1] != second)) {
      place = (place + WORDS) & last;
    }
    return place;
  }
}
