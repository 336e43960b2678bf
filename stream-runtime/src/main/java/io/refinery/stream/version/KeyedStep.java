package io.refinery.stream.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.StoredStepState;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.value.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A keyed stage as the store knows it.
 *
 * @param stateId the same in all versions that hand the state on: see {@link StateLineage}
 */
public record KeyedStep(String stateId, Stage stage, Operator action, StateReader reader) {
  public static final int STATE_ID_LENGTH = 16;

  /** The steps of a version, in the order of the stages. */
  public static Map<Integer, KeyedStep> byStage(ReadyVersion ready) {
    Map<Integer, KeyedStep> steps = byStage(ready.plan());
    StoredReprocessing again = ready.version().reprocessing();
    steps.replaceAll(
        (stage, step) -> {
          StoredStepState state = StateLineage.stateOf(step, ready.version().states());
          // History which is run again must not meet itself.
          String id = again == null ? state.getId() : digest(state.getId() + again.getVersion());
          StateReader reader = new StateReader(ready.number(), state.getUnlabelled());
          return new KeyedStep(id, step.stage, step.action, reader);
        });
    return steps;
  }

  /** The steps of a plan on its own, whose state ids are digests of their ids and meanings. */
  static Map<Integer, KeyedStep> byStage(Plan plan) {
    Map<Integer, KeyedStep> steps = new LinkedHashMap<>();
    Map<String, Integer> alike = new HashMap<>();
    for (Stage stage : plan.stages()) {
      if (stage.action() instanceof Operator action) {
        String meaning = Json.write(List.of(nameOf(stage), action.fingerprint()));
        String id = digest(meaning + alike.merge(meaning, 1, Integer::sum));
        steps.put(stage.index(), new KeyedStep(id, stage, action, StateReader.ONLY));
      }
    }
    return steps;
  }

  static String digest(String text) {
    String digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    return digest.substring(0, STATE_ID_LENGTH);
  }

  public boolean hasWindows() {
    return action.makes() == MadeRow.Kind.WINDOW;
  }

  /** How many figures the two have in common, if nothing else sets them apart. */
  long figuresSharedWith(KeyedStep other) {
    return nameOf(stage).equals(nameOf(other.stage)) && grouping().equals(other.grouping())
        ? action.figures().stream().filter(other.action.figures()::contains).count()
        : 0;
  }

  /** A fingerprint ends with the figures. */
  private String grouping() {
    String all = action.fingerprint();
    return all.substring(0, all.length() - String.join(" ", action.figures()).length());
  }

  /** An id that was not written counts the steps above, so an edit of those would change it. */
  private static String nameOf(Stage stage) {
    return stage.step().get("id") == null && stage.step().get("op") instanceof Node.Scalar op
        ? op.text()
        : stage.id();
  }
}
