package io.refinery.engine.plan;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.OwnMeaning;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.meaning.Labels;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Regex;
import io.refinery.engine.value.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compiles the meanings that a flow defines. */
final class OwnMeanings {
  /** A user's own meaning beats a built-in one that fits equally well. */
  private static final int RANK = 10;

  private OwnMeanings() {}

  static Meaning compile(String name, OwnMeaning definition, Scope scope) {
    if (Meanings.BUILT_IN.find(name) != null) {
      throw new Refusal(
          definition.node().span(),
          "\"" + name + "\" is a built-in meaning",
          "choose another name");
    }
    String help = Objects.requireNonNullElse(definition.description(), "");
    return new Meaning(name, help, rule(name, definition, scope), List.of(Text.lower(name)), RANK);
  }

  private static Rule rule(String name, OwnMeaning definition, Scope scope) {
    boolean ignoreCase = definition.ignoreCase();
    if (definition.dataset() != null) {
      String key = Objects.requireNonNullElse(definition.key(), name);
      KeyIndex index = scope.index(definition.dataset(), key, ignoreCase);
      return cell -> index.contains(cell.value(), cell.text());
    } else if (definition.pattern() != null) {
      Regex written = Regex.read(definition.pattern());
      Regex whole = (ignoreCase ? written.ignoringCase() : written).anchored();
      return cell -> whole.isFoundIn(cell.text());
    } else if (definition.mapping() != null) {
      return new Labels(definition.mapping(), ignoreCase);
    }
    Map<String, String> labels = new LinkedHashMap<>();
    Objects.requireNonNull(definition.values()).forEach(value -> labels.put(value, value));
    return new Labels(labels, ignoreCase);
  }
}
