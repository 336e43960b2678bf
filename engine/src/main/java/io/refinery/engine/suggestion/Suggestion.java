package io.refinery.engine.suggestion;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.StepText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/**
 * A step worth taking.
 *
 * @param step the step as it would stand in a flow
 * @param needs the parameters that only the user can fill in; with none, the step is ready to add
 * @param score higher for what is more likely to be wanted
 */
@Schema(description = "A step that a column or a cell calls for.")
public record Suggestion(String title, Map<String, Object> step, List<String> needs, int score) {
  static final int GENERAL = 20;

  /** The step's parameters are given as names and values in turn. */
  static Suggestion of(int score, String title, String op, Object... parameters) {
    return of(score, title, StepText.step(op, parameters));
  }

  static Suggestion of(int score, String title, Map<String, Object> step) {
    List<String> needs =
        Objects.requireNonNull(Catalogue.find(String.valueOf(step.get("op")))).parameters().stream()
            .filter(
                key ->
                    key.required()
                        && !step.containsKey(key.name())
                        && !step.containsKey(key.alias()))
            .map(Parameter::name)
            .toList();
    return new Suggestion(title, Collections.unmodifiableMap(step), needs, score);
  }

  /** Whether something in the values calls for it, as opposed to suiting any text or number. */
  public boolean isSpecific() {
    return score > GENERAL;
  }

  Suggestion needing(String parameter) {
    return new Suggestion(
        title, step, Stream.concat(needs.stream(), Stream.of(parameter)).toList(), score);
  }
}
