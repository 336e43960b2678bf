package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.value.Json;
import java.util.HashMap;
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

  static Map<Integer, KeyedStep> byStage(Plan plan) {
    Map<Integer, KeyedStep> steps = new HashMap<>();
    for (Stage stage : plan.stages()) {
      if (stage.action() instanceof KeyedAction action) {
        byte[] meaning = Json.write(List.of(stage.id(), action.fingerprint())).getBytes(UTF_8);
        String digest = UUID.nameUUIDFromBytes(meaning).toString().replace("-", "");
        steps.put(
            stage.index(), new KeyedStep(digest.substring(0, STATE_ID_LENGTH), stage, action));
      }
    }
    return steps;
  }
}
