package io.refinery.engine.block;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.StepSettings;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Regex;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of a block's parameters, with the rules for what a step may give for it. */
public record BlockInput(
    @Param("What is given.") Kind type,
    @Param("One sentence of help.") @Nullable String help,
    @Param(value = "What a step that leaves it out gives.", name = "default")
        @Nullable Node otherwise,
    @Param(value = "Whether one without a default may be left out.", otherwise = "false")
        boolean optional,
    @Param("The least number, length of text or count of columns.") @Nullable BigDecimal min,
    @Param("The greatest.") @Nullable BigDecimal max,
    @Param("A pattern that the whole value matches.") @Nullable Regex pattern,
    @Param(value = "The only values that it takes.", otherwise = "[]") List<String> choices) {

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,99}");

  public enum Kind {
    COLUMN,
    COLUMNS,
    EXPRESSION,
    STRING,
    INTEGER,
    DECIMAL,
    BOOLEAN
  }

  /** For each kind, in their order, what a built-in step would declare. */
  private record Declared(
      ColumnName column,
      List<ColumnName> columns,
      Expression expression,
      String string,
      long integer,
      BigDecimal decimal,
      boolean truth) {}

  public BlockInput {
    if (min != null && max != null && min.compareTo(max) > 0) {
      throw new IllegalArgumentException("min is greater than max");
    } else if (type == Kind.BOOLEAN && (min != null || max != null)) {
      throw new IllegalArgumentException("a boolean has no min or max");
    }
  }

  static void requireName(String name, Node at) {
    if (!NAME.matcher(name).matches()) {
      throw new Refusal(
          at.span(),
          "\"" + name + "\" cannot be an input's name",
          "use small letters, digits and underscores, starting with a letter");
    } else if (List.of("col", "error").contains(name)
        || (Binder.keysOf(StepSettings.class).contains(name)
            && !StepSettings.YIELDING.contains(name))) {
      throw new Refusal(
          at.span(), "\"" + name + "\" already means something in a step", "choose another name");
    }
  }

  Parameter asParameter(String name) {
    return new Parameter(
        name,
        null,
        declared(),
        help == null ? "" : help,
        otherwise == null ? null : StepText.of(otherwise.value()),
        otherwise == null && !optional);
  }

  /** The value as the block's code sees it, or a {@code Refusal}. */
  Node admit(String name, Node given) {
    Object value = Binder.read(given, declared());
    if (value instanceof List<?> columns) {
      List<Node> items = given instanceof Node.Sequence list ? list.items() : List.of(given);
      requireWithin(name, BigDecimal.valueOf(columns.size()), " columns", given);
      return new Node.Sequence(
          items.stream().<Node>map(item -> asText(name, item)).toList(), given.span());
    }
    Node.Scalar text = asText(name, given);
    if (value instanceof Number) {
      requireWithin(name, new BigDecimal(text.text()), "", given);
    } else {
      long length = text.text().codePoints().count();
      requireWithin(name, BigDecimal.valueOf(length), " characters", given);
    }
    return value instanceof Number || value instanceof Boolean ? given : text;
  }

  private Node.Scalar asText(String name, Node given) {
    Node.Scalar scalar = Scalars.scalar(given);
    String text = scalar.text();
    if (!choices.isEmpty() && !choices.contains(text)) {
      throw new Refusal(
          given.span(),
          Values.quote(text) + " is not one of the choices for " + name,
          Spelling.suggest(text, choices));
    } else if (pattern != null && !pattern.anchored().isFoundIn(text)) {
      throw new Refusal(given.span(), name + " must match the pattern " + pattern, help);
    }
    return new Node.Scalar(text, Node.Scalar.Kind.TEXT, scalar.span(), scalar.written());
  }

  private void requireWithin(String name, BigDecimal size, String unit, Node at) {
    if (min != null && size.compareTo(min) < 0) {
      throw new Refusal(at.span(), name + " must be at least " + min.toPlainString() + unit, help);
    } else if (max != null && size.compareTo(max) > 0) {
      throw new Refusal(at.span(), name + " must be at most " + max.toPlainString() + unit, help);
    }
  }

  private java.lang.reflect.Type declared() {
    return Declared.class.getRecordComponents()[Arrays.asList(Kind.values()).indexOf(type)]
        .getGenericType();
  }
}
