package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Node;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A keyed stage as the store knows it.
 *
 * @param stateId the same in every version in which the step has the same id and meaning
 */
record KeyedStep(String stateId, Stage stage, KeyedAction action) {
  static final int STATE_ID_LENGTH = 16;

  /** With a state of its own, so that history which is run again does not meet itself. */
  KeyedStep afreshSince(int version) {
    String digest =
        UUID.nameUUIDFromBytes((stateId + version).getBytes(UTF_8)).toString().replace("-", "");
    return new KeyedStep(digest.substring(0, STATE_ID_LENGTH), stage, action);
  }

  /** In the order of the stages. */
  static Map<Integer, KeyedStep> byStage(Plan plan) {
    Map<Integer, KeyedStep> steps = new LinkedHashMap<>();
    Map<String, Integer> alike = new HashMap<>();
    for (Stage stage : plan.stages()) {
      if (stage.action() instanceof KeyedAction action) {
        String meaning = Json.write(List.of(nameOf(stage), action.fingerprint()));
        byte[] unique = (meaning + alike.merge(meaning, 1, Integer::sum)).getBytes(UTF_8);
        String digest = UUID.nameUUIDFromBytes(unique).toString().replace("-", "");
        steps.put(
            stage.index(), new KeyedStep(digest.substring(0, STATE_ID_LENGTH), stage, action));
      }
    }
    return steps;
  }

  boolean hasWindows() {
    return action instanceof WindowAction;
  }

  /** An id that was not written counts the steps above, so an edit of those would change it. */
  private static String nameOf(Stage stage) {
    return stage.step().get("id") == null && stage.step().get("op") instanceof Node.Scalar op
        ? op.text()
        : stage.id();
  }
}
