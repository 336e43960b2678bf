package io.refinery.engine.dplyr;

import io.refinery.contracts.document.Node;
import io.refinery.engine.dplyr.Syntax.Argument;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The name and parameters of a verb or a function, declared as R's help would show them. Those
 * after {@code ...} are given by name only, and a default of {@code NULL} makes one optional.
 */
record Signature(String text, Syntax syntax) {
  static final String REST = "...";

  static Signature of(String text) {
    return new Signature(text, Parser.parse(Node.Scalar.of(text)));
  }

  String name() {
    return syntax.name();
  }

  List<String> parameters() {
    return syntax.arguments().stream().map(Argument::label).toList();
  }

  @Nullable Syntax defaultOf(String parameter) {
    return syntax.arguments().stream()
        .filter(each -> parameter.equals(each.name()))
        .map(Argument::value)
        .findFirst()
        .orElse(null);
  }
}
