package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.privacy.HiddenColumn;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Footprint.Trait;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
        int position = slot.outermost(row);
        if (position != Shape.ABSENT && row.get(position) instanceof Unknown unknown) {
          all = Unknown.both(all, unknown);
        } else if (absence == Absence.UNKNOWN && columnOf(slot, row) == Shape.ABSENT) {
          all = Unknown.both(all, Unknown.Lacking.of(slot.name()));
        }
      }
      return varies
          ? new Unknown.OutOfReach("the time or a record's place, which differ at a delete")
          : all;
    }
  }

  /** What a stage does, or what it does to one of its columns. */
  record Move(Stage stage, Action action, Footprint footprint, Reads reads, List<Slot> writes) {
    static Move of(Stage stage, Footprint.Part part) {
      Footprint footprint = part.footprint();
      return new Move(
          stage, part.action(), footprint, Reads.of(footprint), slotsOf(footprint.writes()));
    }
  }

  /**
   * The way that a row would take.
   *
   * @param mayPass false if a route sends it elsewhere
   * @param isSure whether it says enough for every route and every {@code if}
   * @param skipped the ids of the steps whose {@code if} is not true of it
   * @param undecided the ids of those for whose {@code if} it says too little
   */
  record Course(boolean mayPass, boolean isSure, Set<String> skipped, Set<String> undecided) {}

  private final List<Move> moves;

  /** For the stages of one {@link Line}, in order. */
  KeyTracer(List<Move> moves) {
    this.moves = List.copyOf(moves);
  }

  Stream<Stage> stages() {
    return moves.stream().map(Move::stage);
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

  /** A stage that holds rows back and follows a filter of the same rows, if there is one. */
  @Nullable Stage firstHolderAfterFilter(Predicate<Action> holds) {
    Stage summary = last(Trait.SUMMARIZES);
    return moves.stream()
        .filter(move -> summary == null || move.stage.index() > summary.index())
        .dropWhile(move -> !move.footprint.is(Trait.FILTERS))
        .filter(move -> holds.test(move.action))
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
    return through(moves, fromStage, Integer.MAX_VALUE, List.of(row), absence, needed);
  }

  /** The rows that would reach a stage, or null if one lacks what that stage reads. */
  @Nullable List<Row> upTo(Stage stage, Row row, Absence absence) {
    List<Row> rows = through(moves, 0, stage.index(), List.of(row), absence, unknown -> {});
    return moves.stream()
        .filter(move -> move.stage.index() == stage.index())
        .findFirst()
        .filter(move -> rows.stream().allMatch(each -> move.reads.unknownIn(each, absence) == null))
        .map(move -> rows)
        .orElse(null);
  }

  /** For a source row, of which some columns may be missing. The routes are by stage. */
  Course course(Row source, Map<Integer, Integer> routes) {
    boolean isSure = true;
    Set<String> skipped = new HashSet<>();
    Set<String> undecided = new HashSet<>();
    for (Move move : moves) {
      boolean isGate = move.action instanceof ConditionStage;
      if (isGate || move.action instanceof RouteAction) {
        List<Row> rows = upTo(move.stage, source.copy(), Absence.UNKNOWN);
        Outcome outcome =
            rows == null || rows.size() != 1 ? null : outcome((RowAction) move.action, rows.get(0));
        if (outcome == null || outcome instanceof Outcome.Rejected) {
          isSure = false;
          undecided.add(move.stage.id());
        } else if (isGate && outcome != Outcome.KEEP) {
          skipped.add(move.stage.id());
        } else if (move.action instanceof RouteAction route
            && Traversal.choice(route, requireNonNull(rows).get(0)).route()
                != routes.getOrDefault(move.stage.index(), 0)) {
          return new Course(false, true, skipped, undecided);
        }
      }
    }
    return new Course(true, isSure, skipped, undecided);
  }

  /** Takes rows through the moves of the stages from one index to just before another. */
  private static List<Row> through(
      List<Move> moves,
      int from,
      int to,
      List<Row> first,
      Absence absence,
      Consumer<Unknown> needed) {
    List<Row> rows = first;
    int next = from;
    for (Move move : moves) {
      int index = move.stage.index();
      if (index >= next && index < to) {
        List<Row> made = new ArrayList<>(rows.size());
        rows.forEach(
            each ->
                made.addAll(
                    move.action instanceof ConditionStage gate
                        ? guarded(moves, move, index + gate.stages() + 1, each, absence, needed)
                        : apply(move, each, absence, needed)));
        next = move.action instanceof ConditionStage gate ? index + gate.stages() + 1 : index;
        rows = made;
      }
    }
    return rows;
  }

  /** Where it is unknown whether a step applies, so is all that it would write. */
  private static List<Row> guarded(
      List<Move> moves, Move gate, int end, Row row, Absence absence, Consumer<Unknown> needed) {
    int first = gate.stage.index() + 1;
    Unknown unknown = gate.reads.unknownIn(row, absence);
    if (unknown == null) {
      Outcome outcome = outcome((ConditionStage) gate.action, row);
      if (!(outcome instanceof Outcome.Rejected why)) {
        return outcome == Outcome.KEEP
            ? through(moves, first, end, List.of(row), absence, needed)
            : List.of(row);
      }
      unknown = new Unknown.Unfit(new Reject(gate.stage.id(), why.column(), why.reason()));
    }
    needed.accept(unknown);
    for (Move move : moves) {
      if (move.stage.index() >= first && move.stage.index() < end) {
        for (Slot slot : move.writes) {
          Unknown own = move.reads.unknownIn(row, absence);
          setUnknown(slot, row, own == null ? unknown : Unknown.both(unknown, own));
        }
      }
    }
    return List.of(row);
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
        setUnknown(slot, row, unknown);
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

  /** A whole column is unknown if a part of it is, as an expression may read any part. */
  private static void setUnknown(Slot slot, Row row, Unknown unknown) {
    int position = columnOf(slot, row);
    if (position == Shape.ABSENT) {
      slot.set(row, unknown);
    } else {
      row.set(position, unknown);
    }
  }

  /** The position of the column, or of the object or list into which it is a path. */
  private static int columnOf(Slot slot, Row row) {
    int position = slot.outermost(row);
    Object value = position == Shape.ABSENT ? null : row.get(position);
    return value instanceof Map || value instanceof List ? position : slot.position(row);
  }
}
