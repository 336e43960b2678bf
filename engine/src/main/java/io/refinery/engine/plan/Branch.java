package io.refinery.engine.plan;

import java.util.List;

/**
 * The branch that a row is in, in a form that can be stored with a reject and outlasts edits.
 *
 * @param skipped the ids of the edges that only the record's other copies have taken. There are
 *     none until the row has passed a fork.
 */
public record Branch(List<String> skipped) {
  public static final Branch WHOLE = new Branch(List.of());
}
