package io.refinery.engine.profile;

/** {@link ValueKey#hash}, which is XXH64, of a key that lies in words. */
final class WordHash {
  private static final long P1 = 0x9E3779B185EBCA87L;
  private static final long P2 = 0xC2B2AE3D27D4EB4FL;
  private static final long P3 = 0x165667B19E3779F9L;
  private static final long P4 = 0x85EBCA77C2B2AE63L;
  private static final long P5 = 0x27D4EB2F165667C5L;
  private static final int STRIPE = 32;

  private WordHash() {}

  static long of(long[] words, int from, int length) {
    int stripes = length / STRIPE;
    long hash = (stripes == 0 ? P5 : ofStripes(words, from, stripes)) + length;
    int last = from + (length >>> 3);
    for (int at = from + 4 * stripes; at < last; at++) {
      hash = Long.rotateLeft(hash ^ round(0, words[at]), 27) * P1 + P4;
    }
    long rest = words[last];
    if ((length & 4) != 0) {
      hash = Long.rotateLeft(hash ^ ((rest & 0xFFFFFFFFL) * P1), 23) * P2 + P3;
      rest >>>= Integer.SIZE;
    }
    for (int left = length & 3; left > 0; left--, rest >>>= Byte.SIZE) {
      hash = Long.rotateLeft(hash ^ ((rest & 0xFF) * P5), 11) * P1;
    }
    hash = (hash ^ (hash >>> 33)) * P2;
    hash = (hash ^ (hash >>> 29)) * P3;
    return hash ^ (hash >>> 32);
  }

  @SuppressWarnings("ConstantOverflow") // Its sums are meant to wrap.
  private static long ofStripes(long[] words, int from, int stripes) {
    long a = P1 + P2;
    long b = P2;
    long c = 0;
    long d = -P1;
    for (int at = from; at < from + 4 * stripes; at += 4) {
      a = round(a, words[at]);
      b = round(b, words[at + 1]);
      c = round(c, words[at + 2]);
      d = round(d, words[at + 3]);
    }
    long hash =
        Long.rotateLeft(a, 1)
            + Long.rotateLeft(b, 7)
            + Long.rotateLeft(c, 12)
            + Long.rotateLeft(d, 18);
    return join(join(join(join(hash, a), b), c), d);
  }

  private static long join(long hash, long lane) {
    return (hash ^ round(0, lane)) * P1 + P4;
  }

  private static long round(long lane, long word) {
    return Long.rotateLeft(lane + word * P2, 31) * P1;
  }
}
