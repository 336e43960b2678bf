package io.refinery.engine.learn;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was learnt from examples.
 *
 * @param steps as they would stand in a flow
 * @param values what the steps make of each row
 * @param doubts the rows where one more example would help most, the most telling first
 * @param doubted how many rows are in doubt, listed or not
 */
public record LearnedSteps(
    List<Map<String, Object>> steps,
    List<@Nullable String> values,
    List<Doubt> doubts,
    int doubted) {
  /**
   * A row that the examples do not settle.
   *
   * @param row its index among the rows
   * @param others what other steps, which fit the examples about as well, make of it
   */
  public record Doubt(int row, @Nullable String value, List<String> others) {}
}
