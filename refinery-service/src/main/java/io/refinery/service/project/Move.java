package io.refinery.service.project;

import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Changes;
import io.refinery.service.catalog.Declined;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One of several changes, none of which is made unless all can be.
 *
 * @param rehearsal the controller's own decision, made on changes that are never written
 */
public record Move(Function<Changes, Verdict> rehearsal, Supplier<Verdict> performance) {

  /** Rehearses all moves, then makes them in an order that worked. */
  static List<Verdict> makeAll(String project, List<Move> moves, Catalog catalog) {
    List<Verdict> verdicts = new ArrayList<>();
    for (Move move : inWorkingOrder(project, moves, new Changes(catalog, Instant.now()))) {
      try {
        verdicts.add(move.performance.get());
      } catch (Declined declined) {
        throw Declined.refused(
            project,
            "%s\nthe server changed meanwhile, so only %d of %d changes were made; try again"
                .formatted(declined.getMessage(), verdicts.size(), moves.size()));
      }
    }
    return verdicts;
  }

  /** A move that is refused gets another turn once others have gone through: it may need them. */
  private static List<Move> inWorkingOrder(String project, List<Move> moves, Changes changes) {
    List<Move> order = new ArrayList<>();
    for (List<Move> waiting = moves; !waiting.isEmpty(); ) {
      List<Move> refused = new ArrayList<>();
      List<String> reasons = new ArrayList<>();
      for (Move move : waiting) {
        try {
          Declined.unlessMet(move.rehearsal.apply(changes));
          order.add(move);
        } catch (Declined declined) {
          refused.add(move);
          reasons.add(declined.verdict().message());
        }
      }
      if (refused.size() == waiting.size()) {
        throw nothingChanged(project, reasons);
      }
      waiting = refused;
    }
    return order;
  }

  static Declined nothingChanged(String project, List<String> reasons) {
    return Declined.refused(project, String.join("\n", reasons) + "\nnothing was changed");
  }

  /** This move, with refusals that point into the file it came from. */
  public Move from(String file, String text) {
    return new Move(
        changes -> {
          try {
            return Declined.unlessMet(rehearsal.apply(changes));
          } catch (Declined declined) {
            List<Finding> problems = declined.verdict().problems();
            throw Declined.refused(
                declined.verdict().name(),
                problems.isEmpty()
                    ? file + ": " + declined.getMessage()
                    : Finding.render(problems, file, text));
          }
        },
        performance);
  }
}
