package io.refinery.connectors.folder;

import io.refinery.connectors.RowSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of the files of a {@link FolderSource}.
 *
 * @param delimiter null unless it is delimited text
 * @param partitions what the names of its folders say
 */
record MemberFile(
    String name,
    RowSource source,
    @Nullable String delimiter,
    Map<String, @Nullable String> partitions) {

  static MemberFile of(String name, RowSource source, Map<String, @Nullable String> partitions) {
    return new MemberFile(name, source, (String) source.layout().get("delimiter"), partitions);
  }

  boolean isText() {
    return delimiter != null;
  }
}
