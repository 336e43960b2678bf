package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Node;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A meaning that a flow defines for itself. */
public record OwnMeaning(
    @Param("What the values are.") @Nullable String description,
    @Param("The valid values.") @Nullable List<String> values,
    @Param("The valid values, each with the label that translate gives it.")
        @Nullable Map<String, String> mapping,
    @Param("A pattern that the whole of a valid value matches.") Node.@Nullable Scalar pattern,
    @Param("A dataset that holds the valid values.") Node.@Nullable Scalar dataset,
    @Param("The dataset's column. The default is the one with the meaning's name.")
        @Nullable String key,
    @Param(value = "Whether case is ignored.", otherwise = "false") boolean ignoreCase,
    Node.Mapping node) {

  public OwnMeaning {
    if (Stream.of(values, mapping, pattern, dataset).filter(Objects::nonNull).count() != 1) {
      throw new IllegalArgumentException(
          "a meaning needs exactly one of: values, mapping, pattern, dataset");
    } else if (key != null && dataset == null) {
      throw new IllegalArgumentException("key names a column of a dataset, and none is given");
    }
  }
}
