package io.refinery.engine.reference;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.value.Text;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A {@link Shown} as it crosses the wire. What it lacks is empty text. */
@Schema(description = "How a form shows a parameter.")
public record FormLook(
    String label,
    String hint,
    @Schema(description = "Words for its choices.") Map<String, String> choices,
    @Schema(enumeration = {"usual", "rare", "topic", "rare_topic", "mostly_topic"}) String use,
    @Schema(description = "Parameters of different ways exclude each other.") String way,
    @Schema(description = "As key=value: it applies only then.") String when,
    @Schema(enumeration = {"none", "condition", "total"}) String builder,
    @Schema(description = "What a new step starts with, as YAML.") String starts) {

  static FormLook of(Parameter key, @Nullable Shown shown) {
    String words = key.name().replace('_', ' ');
    String label = Text.upper(words.substring(0, 1)) + words.substring(1);
    if (shown == null) {
      return new FormLook(label, key.help(), Map.of(), "usual", "", "", "none", "");
    }
    return new FormLook(
        shown.value().isEmpty() ? label : shown.value(),
        shown.hint().isEmpty() && shown.value().isEmpty() ? key.help() : shown.hint(),
        Stream.of(shown.choices())
            .map(choice -> choice.split("=", 2))
            .collect(Collectors.toMap(choice -> choice[0], choice -> choice[1])),
        Parameter.word(shown.use()),
        shown.way(),
        shown.when(),
        Parameter.word(shown.builder()),
        shown.starts());
  }
}
