package io.refinery.service.project;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of several changes, none of which is made unless all can be.
 *
 * @param rehearsal the controller's own decision, made on changes that are never written
 * @param forced the same move with consent, where there is anything to consent to
 */
public record ProjectChange(
    Function<CatalogChanges, Verdict> rehearsal,
    Supplier<Verdict> performance,
    @Nullable ProjectChange forced) {
  public ProjectChange(Function<CatalogChanges, Verdict> rehearsal, Supplier<Verdict> performance) {
    this(rehearsal, performance, null);
  }

  /** A move that may need consent, from its two forms. */
  public static ProjectChange forcible(Function<Boolean, ProjectChange> withForce) {
    ProjectChange plain = withForce.apply(false);
    return new ProjectChange(plain.rehearsal, plain.performance, withForce.apply(true));
  }

  /**
   * How a move went in rehearsal.
   *
   * @param loss why it had to be forced, if it had
   */
  record Rehearsed(ProjectChange move, Verdict verdict, @Nullable String loss) {}

  /** Makes the moves in the order of their rehearsal. */
  static List<Verdict> makeAll(String project, List<Rehearsed> moves) {
    List<Verdict> verdicts = new ArrayList<>();
    for (Rehearsed each : moves) {
      try {
        verdicts.add(
            (each.loss == null ? each.move : requireNonNull(each.move.forced)).performance.get());
      } catch (DeclinedException declined) {
        throw DeclinedException.refused(
            project,
            "%s\nthe server changed meanwhile, so only %d of %d changes were made; try again"
                .formatted(declined.getMessage(), verdicts.size(), moves.size()));
      }
    }
    return verdicts;
  }

  /** A move that is refused gets another turn once others have gone through: it may need them. */
  static List<Rehearsed> rehearseAll(String project, List<ProjectChange> moves, Catalog catalog) {
    CatalogChanges changes = new CatalogChanges(catalog, Instant.now());
    List<Rehearsed> order = new ArrayList<>();
    boolean forces = false;
    for (List<ProjectChange> waiting = moves; !waiting.isEmpty(); ) {
      List<ProjectChange> refused = new ArrayList<>();
      List<String> reasons = new ArrayList<>();
      for (ProjectChange move : waiting) {
        try {
          order.add(move.rehearse(changes, forces));
        } catch (DeclinedException declined) {
          refused.add(move);
          reasons.add(declined.verdict().message());
        }
      }
      boolean stuck = refused.size() == waiting.size();
      if (stuck && forces) {
        throw nothingChanged(project, reasons);
      }
      forces = stuck;
      waiting = refused;
    }
    return order;
  }

  private Rehearsed rehearse(CatalogChanges changes, boolean forces) {
    try {
      return new Rehearsed(this, DeclinedException.unlessMet(rehearsal.apply(changes)), null);
    } catch (DeclinedException declined) {
      String reason = declined.reasonForForce();
      if (!forces || reason == null) {
        throw declined;
      } else if (forced == null) {
        throw DeclinedException.refused(declined.verdict().name(), reason);
      }
      return new Rehearsed(
          this, DeclinedException.unlessMet(forced.rehearsal.apply(changes)), reason);
    }
  }

  static DeclinedException nothingChanged(String project, List<String> reasons) {
    return DeclinedException.refused(project, String.join("\n", reasons) + "\nnothing was changed");
  }

  /** This move, with refusals that point into the file it came from. */
  public ProjectChange from(String file, String text) {
    return new ProjectChange(
        changes -> {
          try {
            return DeclinedException.unlessMet(rehearsal.apply(changes));
          } catch (DeclinedException declined) {
            List<Finding> problems = declined.verdict().problems();
            throw DeclinedException.refused(
                declined.verdict().name(),
                problems.isEmpty()
                    ? file + ": " + declined.getMessage()
                    : Finding.render(problems, file, text));
          }
        },
        performance);
  }
}
