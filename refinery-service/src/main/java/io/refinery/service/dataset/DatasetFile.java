package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.service.project.YamlText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an export says of a dataset, beside its rows. */
public record DatasetFile(
    @Param("The version of the format of this file and of the rows.") int format,
    @Param(value = "Whether the rows came from a format that has only text.", otherwise = "false")
        boolean text,
    @Param("The columns, in order.") List<Entry> columns,
    @Param("The options with which its last file was read, as JSON.") @Nullable String options,
    @Param("The topic that it follows, as a flow would write its source.")
        @Nullable String follows) {
  private static final int FORMAT = 1;

  public record Entry(
      @Param("The column's name.") String name,
      @Param("Its type.") Type type,
      @Param("What the values are.") @Nullable String meaning,
      @Param("What the column holds.") @Nullable String description,
      @Param("A value that keeps it from being a column of numbers.") @Nullable String stray,
      @Param(
              value = "Two spellings of one number, which keep it from being a key.",
              otherwise = "[]")
          List<String> codes) {}

  static String write(
      List<StoredColumn> columns,
      boolean text,
      @Nullable String options,
      @Nullable String follows) {
    List<YamlText> entries =
        columns.stream()
            .map(
                column ->
                    new YamlText()
                        .put("name", column.getName())
                        .put("type", Type.valueOf(column.getType()).toString())
                        .put("meaning", column.getMeaning())
                        .put("description", column.getDescription())
                        .put("stray", column.getStray())
                        .put("codes", column.getCodes().isEmpty() ? null : column.getCodes()))
            .toList();
    return new YamlText()
        .put("format", FORMAT)
        .put("text", text)
        .put("options", "{}".equals(options) ? null : options)
        .put("follows", follows)
        .putList("columns", entries)
        .toString();
  }

  static DatasetFile parse(String file, String yaml) {
    try {
      Node document = Documents.parse(yaml);
      DatasetFile parsed = Binder.bind(document, DatasetFile.class);
      long names = parsed.columns.stream().map(Entry::name).distinct().count();
      if (parsed.format != FORMAT) {
        throw new Refusal(
            document.nearest("format").span(),
            "this release reads format " + FORMAT,
            "import it into a newer one");
      } else if (names == 0 || names < parsed.columns.size()) {
        throw new Refusal(
            document.nearest("columns").span(),
            "a dataset needs columns, each with a name of its own",
            null);
      }
      if (parsed.follows != null && DatasetFeeds.parse(parsed.follows).topic() == null) {
        throw new Refusal(
            document.nearest("follows").span(), "a dataset follows a topic", "name one");
      }
      if (parsed.options != null) {
        var unused = new KeptOptions(parsed.options, null);
      }
      return parsed;
    } catch (Refusal refusal) {
      throw new DataRefusal(refusal.render(file, yaml));
    }
  }

  List<StoredColumn> stored() {
    return columns.stream()
        .map(
            each ->
                new StoredColumn(
                    each.name,
                    each.type.name(),
                    each.meaning,
                    each.description,
                    each.stray,
                    each.codes))
        .toList();
  }
}
