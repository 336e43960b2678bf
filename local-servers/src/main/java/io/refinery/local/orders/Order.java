package io.refinery.local.orders;

/**
 * A generated order, with what cleaning it should come to.
 *
 * @param totalCents quantity times price
 */
public record Order(long id, String json, RecordResult result, long totalCents) {
  public enum RecordResult {
    OUT,
    FILTERED,
    REJECTED
  }
}
