package io.refinery.engine.plan;

import io.refinery.engine.privacy.HiddenColumn;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Footprint.Trait;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a row through a flow's steps just to see what they make of its values. Nothing filters or
 * rejects it: a cell that cannot be worked out is {@link Unknown}, as is all that is made from it.
 */
final class KeyTracer {
  /** What it means that a row lacks a column. */
  enum Absence {
    NULL,
    UNKNOWN
  }

  /** Columns that are read together. */
  record Reads(List<Slot> slots, boolean varies) {
    static Reads of(Footprint footprint) {
      return new Reads(slotsOf(footprint.reads()), footprint.is(Trait.VARIES));
    }

    /** Why a value made from these is unknown, if it is. */
    @Nullable Unknown unknownIn(Row row, Absence absence) {
      Unknown all = null;
      for (Slot slot : slots) {
        if (slot.get(row) instanceof Unknown unknown) {
          all = Unknown.both(all, unknown);
        } else if (absence == Absence.UNKNOWN && slot.position(row) == Shape.ABSENT) {
          all = Unknown.both(all, Unknown.Lacking.of(slot.name()));
        }
      }
      return varies
          ? new Unknown.OutOfReach("the time or a record's place, which differ at a delete")
          : all;
    }
  }

  private record Move(
      Stage stage, Action action, Footprint footprint, Reads reads, List<Slot> writes) {}

  private final List<Move> moves = new ArrayList<>();

  void add(Stage stage, List<Footprint.Part> parts) {
    for (Footprint.Part part : parts) {
      Footprint footprint = part.footprint();
      moves.add(
          new Move(
              stage, part.action(), footprint, Reads.of(footprint), slotsOf(footprint.writes())));
    }
  }

  static List<Slot> slotsOf(Collection<String> names) {
    return names.stream().map(Slot::new).toList();
  }

  void forEach(BiConsumer<Stage, Footprint> action) {
    moves.forEach(move -> action.accept(move.stage, move.footprint));
  }

  /** The last stage with this trait, if any has it. */
  @Nullable Stage last(Trait trait) {
    Stage last = null;
    for (Move move : moves) {
      last = move.footprint.is(trait) ? move.stage : last;
    }
    return last;
  }

  /** A stage that needs other rows and follows a filter of the same rows, if there is one. */
  @Nullable Stage firstHolderAfterFilter() {
    Stage summary = last(Trait.SUMMARIZES);
    return moves.stream()
        .filter(move -> summary == null || move.stage.index() > summary.index())
        .dropWhile(move -> !move.footprint.is(Trait.FILTERS))
        .filter(move -> !(move.action instanceof RowAction))
        .map(Move::stage)
        .findFirst()
        .orElse(null);
  }

  /** The rows that would leave the last step. The given one is used up. */
  List<Row> follow(Row row, int fromStage, Absence absence) {
    return follow(row, fromStage, absence, unknown -> {});
  }

  /** The same, telling of each unknown value that a step does more with than move it. */
  List<Row> follow(Row row, int fromStage, Absence absence, Consumer<Unknown> needed) {
    List<Row> rows = List.of(row);
    for (Move move : moves) {
      if (move.stage.index() >= fromStage) {
        List<Row> next = new ArrayList<>(rows.size());
        rows.forEach(each -> next.addAll(apply(move, each, absence, needed)));
        rows = next;
      }
    }
    return rows;
  }

  /** The rows that would reach a stage, or null if one lacks what that stage reads. */
  @Nullable List<Row> upTo(Stage stage, Row row, Absence absence) {
    List<Row> rows = List.of(row);
    for (Move move : moves) {
      if (move.stage.index() == stage.index()) {
        return rows.stream().allMatch(each -> move.reads.unknownIn(each, absence) == null)
            ? rows
            : null;
      }
      rows =
          rows.stream()
              .flatMap(each -> apply(move, each, absence, unknown -> {}).stream())
              .toList();
    }
    return null;
  }

  private static List<Row> apply(Move move, Row row, Absence absence, Consumer<Unknown> needed) {
    boolean arranges = move.footprint.is(Trait.ARRANGES);
    Unknown unknown = arranges ? null : move.reads.unknownIn(row, absence);
    if (unknown != null) {
      needed.accept(unknown);
    }
    if (!(move.action instanceof RowAction action)) {
      unknown =
          new Unknown.OutOfReach("step \"" + move.stage.id() + "\", which looks at other rows");
    } else if (unknown != null && action instanceof HiddenColumn) {
      // What the row does hold, and its key, are hidden even so.
      var unused = outcome(action, row);
    } else if (unknown == null) {
      Outcome outcome = outcome(action, row);
      if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
        return many.rows();
      } else if (outcome instanceof Outcome.Rejected why && !arranges) {
        unknown = new Unknown.Unfit(new Reject(move.stage.id(), why.column(), why.reason()));
      }
    }
    if (unknown != null) {
      for (Slot slot : move.writes) {
        slot.set(row, unknown);
      }
    }
    return List.of(row);
  }

  private static Outcome outcome(RowAction action, Row row) {
    try {
      return action.apply(row);
    } catch (RuntimeException defect) {
      return Plan.broken(defect);
    }
  }
}
