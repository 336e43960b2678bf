package io.refinery.local.orders;

/**
 * A generated order, with what cleaning it should come to.
 *
 * @param totalCents quantity times price
 */
public record Order(long id, String json, Fate fate, long totalCents) {
  public enum Fate {
    OUT,
    FILTERED,
    REJECTED
  }
}
