package io.refinery.service.editor;

import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.RawJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A single value inside a cell's object or list.")
public record InnerValue(
    @Schema(description = "The path by which a step reaches it and its like.") String path,
    @Schema(nullable = true) @Nullable String text) {
  private static final int MOST = 60;

  /**
   * The first values in the cell that shows this text, less those that the sheet has no path for.
   */
  static List<InnerValue> of(ColumnSample sample, String shown, RowSchema rowSchema) {
    List<InnerValue> found = new ArrayList<>();
    sample.counts().keySet().stream()
        .filter(cell -> cell.value() instanceof Map || cell.value() instanceof List)
        .filter(cell -> Grid.shortened(cell.text()).equals(shown))
        .findFirst()
        .ifPresent(cell -> add(sample.column().name(), cell.value(), found));
    return found.stream().filter(value -> rowSchema.at(value.path) != null).toList();
  }

  private static void add(String path, @Nullable Object cell, List<InnerValue> found) {
    Object value = RawJson.valueOf(cell);
    if (found.size() == MOST) {
      return;
    } else if (value instanceof Map<?, ?> map) {
      ObjectValue object = ObjectValue.of(map);
      for (int position = 0; position < object.size(); position++) {
        add(path + "." + object.names().get(position), object.cell(position), found);
      }
    } else if (value instanceof List<?> list) {
      ListValue.cellsOf(list).forEach(item -> add(path + Contents.ITEM, item, found));
    } else {
      String text = RawJson.textOf(cell);
      found.add(new InnerValue(path, text == null ? null : Grid.shortened(text)));
    }
  }
}
