package io.refinery.engine.step;

import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;

/** What becomes of a row on which a step fails. */
@Written(
    as = "reject, clear, fail or {value: X}",
    schema =
        """
        {"anyOf": [
          {"enum": ["reject", "clear", "fail"]},
          {"type": "object", "properties": {"value": {}}, "required": ["value"],
           "additionalProperties": false}]}\
        """)
public sealed interface OnError {
  record Reject() implements OnError {}

  record Fail() implements OnError {}

  /** The cell takes this value, which is null for {@code clear}. */
  record Use(Literal value) implements OnError {}

  static OnError read(Node node) {
    if (node instanceof Node.Mapping mapping && mapping.entries().size() == 1) {
      Node value = mapping.get("value");
      if (value != null) {
        return new Use(new Literal(value));
      }
    }
    return switch (node instanceof Node.Scalar scalar ? scalar.text() : "") {
      case "reject" -> new Reject();
      case "fail" -> new Fail();
      case "clear" ->
          new Use(new Literal(new Node.Scalar("", Node.Scalar.Kind.NULL, node.span(), "")));
      default ->
          throw new Refusal(
              node.span(),
              "this is not a way to handle an error",
              "write reject, clear, fail or {value: X}");
    };
  }
}
