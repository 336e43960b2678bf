package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Node;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a flow's rows go. */
public record Target(
    @Param("A topic to write.") @Nullable String topic,
    @Param("A file to write, relative to the flow's own.") @Nullable String file,
    @Param("The format. A file's is taken from its extension, and a topic's is its source's.")
        @Nullable Format format,
    @Param(value = "Whether a delimited file starts with the columns' names.", otherwise = "true")
        boolean header,
    @Param("What the target holds.") @Nullable String description,
    @Param("An expression: only rows for which it is true are written here.")
        Node.@Nullable Scalar when,
    @Param("An expression for each record's new key.") Node.@Nullable Scalar key,
    @Param(value = "How the new key is written.", otherwise = "string") KeyFormat keyFormat,
    @Param(value = "What becomes of a column that a typed target lacks.", otherwise = "add")
        OnNewColumn onNewColumn,
    Node.Mapping node) {

  public enum OnNewColumn {
    ADD,
    IGNORE,
    REJECT
  }

  public Target {
    Names.requireOneOf(node, "a target", "topic", "file");
    Names.requireTopic(node);
  }

  /** What users call the target: its topic or file. */
  public String name() {
    return Objects.requireNonNull(topic == null ? file : topic);
  }
}
