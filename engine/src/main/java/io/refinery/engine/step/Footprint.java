package io.refinery.engine.step;

import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The columns that an action reads and writes, so that a key can be worked out from part of a row.
 */
public record Footprint(Set<String> reads, Set<String> writes, Set<Trait> traits) {
  /** What names alone do not say of an action. */
  public enum Trait {
    /** It only moves cells about, whatever they hold. */
    ARRANGES,
    /** It drops rows for what they hold. */
    FILTERS,
    /** It is there to make several rows of one. */
    MULTIPLIES,
    /** It makes several rows of one where its code or its dataset has it so. */
    MAY_MULTIPLY,
    /** It needs other rows, but makes no figure of them that a change to one would make wrong. */
    COUNTS_NOTHING,
    /** Its rows are made of many records each. */
    SUMMARIZES,
    /** It would give the same row other values in another record, or at another time. */
    VARIES
  }

  /** A step's action, or what it does to one of its columns. */
  public record Part(Action action, Footprint footprint) {}

  static Footprint empty() {
    return new Footprint(new LinkedHashSet<>(), new LinkedHashSet<>(), EnumSet.noneOf(Trait.class));
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  void addAll(Footprint other) {
    reads.addAll(other.reads);
    writes.addAll(other.writes);
    traits.addAll(other.traits);
  }
}
