package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a flow says of one column of its source. A type alone stands for {@code {type: …}}. */
@Written(
    as = "type, or {type, meaning, description}",
    schema = "{\"type\": [\"string\", \"object\"]}")
public record DeclaredColumn(
    @Param("A value that does not fit this type is a reject.") @Nullable Type type,
    @Param("What the values are, such as email.") @Nullable String meaning,
    @Param("What the column holds, for readers of the output.") @Nullable String description) {

  public static DeclaredColumn read(Node node) {
    return node instanceof Node.Mapping mapping
        ? Binder.bind(mapping, DeclaredColumn.class, List.of())
        : new DeclaredColumn(Binder.bind(node, Type.class), null, null);
  }
}
