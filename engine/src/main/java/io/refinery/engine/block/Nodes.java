package io.refinery.engine.block;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the parts of a document that nobody wrote. They all stand at one place. */
record Nodes(Span span) {
  Node.Scalar text(String text) {
    return new Node.Scalar(text, Node.Scalar.Kind.TEXT, span, "'" + text + "'");
  }

  Node.Scalar nothing() {
    return new Node.Scalar("null", Node.Scalar.Kind.NULL, span, "null");
  }

  Node.Mapping empty() {
    return new Node.Mapping(List.of(), span);
  }

  Node.Mapping step(Node op) {
    return with(empty(), "op", op);
  }

  /** The mapping with one more key, unless it has that key or the value is null. */
  Node.Mapping with(Node.Mapping mapping, String key, @Nullable Node value) {
    if (value == null || mapping.get(key) != null) {
      return mapping;
    }
    List<Node.Mapping.Entry> entries = new ArrayList<>(mapping.entries());
    entries.add(new Node.Mapping.Entry(text(key), value));
    return new Node.Mapping(entries, mapping.span());
  }

  /** The node with another place for each of its parts. */
  static Node moved(Node node, UnaryOperator<Span> place) {
    Span span = place.apply(node.span());
    if (node instanceof Node.Scalar scalar) {
      return new Node.Scalar(scalar.text(), scalar.kind(), span, scalar.written());
    } else if (node instanceof Node.Sequence list) {
      return new Node.Sequence(
          list.items().stream().map(item -> moved(item, place)).toList(), span);
    }
    List<Node.Mapping.Entry> entries = new ArrayList<>();
    for (Node.Mapping.Entry entry : ((Node.Mapping) node).entries()) {
      entries.add(
          new Node.Mapping.Entry(
              (Node.Scalar) moved(entry.key(), place), moved(entry.value(), place)));
    }
    return new Node.Mapping(entries, span);
  }
}
