package io.refinery.stream.version;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds the steps whose state an edit would leave behind. */
public final class StateResets {
  private StateResets() {}

  /** As for their plans. Throws a {@link Refusal} if the next flow has none. */
  public static List<Problem> between(Flow live, Flow next) {
    return between(planOf(live), planOf(next));
  }

  /** One problem for each such step, which points into the text of the next flow. */
  public static List<Problem> between(Plan live, Plan next) {
    Collection<KeyedStep> before = KeyedStep.byStage(live).values();
    Collection<KeyedStep> after = KeyedStep.byStage(next).values();
    Map<KeyedStep, KeyedStep> forerunners = StateLineage.forerunners(before, after);
    List<KeyedStep> fresh = new ArrayList<>(without(after, forerunners.keySet()));
    List<Problem> resets = new ArrayList<>();
    for (KeyedStep step : after) {
      KeyedStep forerunner = forerunners.get(step);
      if (forerunner != null
          && !step.action().figures().containsAll(forerunner.action().figures())) {
        resets.add(lostFigures(step));
      }
    }
    for (KeyedStep lost : without(before, forerunners.values())) {
      KeyedStep heir =
          fresh.stream()
              .filter(step -> opOf(step).equals(opOf(lost)))
              .min(Comparator.comparing(step -> !step.stage().id().equals(lost.stage().id())))
              .orElse(null);
      fresh.remove(heir);
      resets.add(heir == null ? removed(lost) : changed(lost, heir));
    }
    // A step may have several states.
    return resets.stream().distinct().toList();
  }

  /** The figures that an edit adds to steps which keep their state. Throws as above. */
  public static List<Problem> additions(Flow live, Flow next) {
    Collection<KeyedStep> after = KeyedStep.byStage(planOf(next)).values();
    Map<KeyedStep, KeyedStep> forerunners =
        StateLineage.forerunners(KeyedStep.byStage(planOf(live)).values(), after);
    List<Problem> notes = new ArrayList<>();
    for (KeyedStep step : after) {
      KeyedStep forerunner = forerunners.get(step);
      if (forerunner != null
          && !forerunner.action().figures().containsAll(step.action().figures())) {
        notes.add(
            aboutValues(
                step,
                "a value with a new aggregate call "
                    + (step.hasWindows()
                        ? "is null in the windows that began before this edit"
                        : "counts the rows from this edit on")));
      }
    }
    return notes;
  }

  private static Problem lostFigures(KeyedStep step) {
    return aboutValues(
        step,
        "this edit resets the step's state for the aggregate calls that it removes or changes; the others keep theirs");
  }

  private static Problem aboutValues(KeyedStep step, String message) {
    return new Problem(
        step.stage().step().nearest("values").span(), step.stage().id(), message, null);
  }

  private static Problem changed(KeyedStep lost, KeyedStep heir) {
    boolean renamed = lost.action().fingerprint().equals(heir.action().fingerprint());
    return new Problem(
        heir.stage().step().nearest("op").span(),
        heir.stage().id(),
        "this edit resets the step's state, as it changes "
            + (renamed ? "its id: " : "what the step remembers: ")
            + (lost.hasWindows()
                ? "its open windows are written as they stand, and new ones start empty"
                : lost.action().eventTime() != null
                    ? "the rows that it holds are written as they stand, and it starts afresh"
                    : "it starts afresh, as if no row had come before"),
        renamed ? "to keep the state, give it the id \"" + lost.stage().id() + "\" again" : null);
  }

  private static Problem removed(KeyedStep lost) {
    return new Problem(
        new Span(0, 0),
        "this edit removes the step \"%s\" and %s"
            .formatted(
                lost.stage().id(),
                lost.hasWindows()
                    ? "writes its open windows as they stand"
                    : lost.action().eventTime() != null
                        ? "writes the rows that it holds as they stand"
                        : "its state"),
        null);
  }

  private static List<KeyedStep> without(
      Collection<KeyedStep> steps, Collection<KeyedStep> others) {
    return steps.stream()
        .filter(step -> others.stream().noneMatch(other -> other.stateId().equals(step.stateId())))
        .toList();
  }

  private static String opOf(KeyedStep step) {
    return step.stage().step().get("op") instanceof Node.Scalar op ? op.text() : "";
  }

  /** It runs no row, and what a step remembers does not depend on a secret that may be gone. */
  static Plan planOf(Flow flow) {
    Environment environment =
        new Environment(
            Environment.Mode.STREAM,
            Datasets.UNSEEN,
            Clock.systemUTC(),
            name -> "a stand-in for the secret " + name);
    return Plan.compile(flow, RowSchema.UNKNOWN, environment.published());
  }
}
