package io.refinery.engine.step;

import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/** A value where a flow gives it. */
@Written(as = "value", schema = "{}")
public record Literal(Node node) {
  public static Literal read(Node node) {
    return new Literal(node);
  }

  public @Nullable Object value() {
    return node.value();
  }

  /** The value for a column of this type, or a {@link Failure} where it is not of that type. */
  public @Nullable Object as(Type type) {
    Object value = value();
    if (value != null && type == Type.STRING && node instanceof Node.Scalar scalar) {
      return scalar.text();
    }
    Object converted = Conversion.to(type).apply(value);
    // A conversion takes "N/A" for null and "no" for false; a literal means what it says.
    boolean changesSense = (converted instanceof Boolean) != (value instanceof Boolean);
    return value != null && (converted == null || changesSense)
        ? Failure.of(value, "is not " + Values.describe(type))
        : converted;
  }
}
