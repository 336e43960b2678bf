package io.refinery.engine.profile;

import java.util.Arrays;

/** Sorts some thousands of numbers by their leading bits, without the branches of comparing. */
final class RadixSort {
  private static final int BITS = 11;
  private static final int MASK = (1 << BITS) - 1;

  private RadixSort() {}

  /** There is at least one number, and none is NaN. */
  static void sort(double[] numbers) {
    if (isSorted(numbers)) {
      return;
    }
    int[] digits = leadingBits(numbers);
    double[] between = new double[numbers.length];
    int[] betweenDigits = new int[numbers.length];
    deal(numbers, digits, 0, between, betweenDigits);
    deal(between, betweenDigits, BITS, numbers, digits);
    sortTies(numbers, digits);
  }

  private static boolean isSorted(double[] numbers) {
    for (int i = 1; i < numbers.length; i++) {
      if (numbers[i] < numbers[i - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Two digits for each number, which say about where it lies from the least to the greatest. */
  private static int[] leadingBits(double[] numbers) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (double number : numbers) {
      least = Math.min(least, ordered(number));
      greatest = Math.max(greatest, ordered(number));
    }
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - 2 * BITS);
    int[] digits = new int[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      digits[i] = (int) ((ordered(numbers[i]) - least) >>> shift);
    }
    return digits;
  }

  private static long ordered(double number) {
    long bits = Double.doubleToRawLongBits(number);
    return bits ^ ((bits >> 63) >>> 1);
  }

  private static void deal(double[] numbers, int[] digits, int shift, double[] to, int[] toDigits) {
    int[] next = new int[MASK + 2];
    for (int each : digits) {
      next[(each >>> shift & MASK) + 1]++;
    }
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int i = 0; i < numbers.length; i++) {
      int place = next[digits[i] >>> shift & MASK]++;
      to[place] = numbers[i];
      toDigits[place] = digits[i];
    }
  }

  /** Only numbers with the same digits can still be out of order. */
  private static void sortTies(double[] numbers, int[] digits) {
    for (int i = 1; i < numbers.length; i++) {
      if (numbers[i] < numbers[i - 1]) {
        int from = i - 1;
        while (from > 0 && digits[from - 1] == digits[i]) {
          from--;
        }
        int to = i + 1;
        while (to < numbers.length && digits[to] == digits[i]) {
          to++;
        }
        Arrays.sort(numbers, from, to);
      }
    }
  }
}
