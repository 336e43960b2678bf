package io.refinery.connectors.typed;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A schema as JSON, for a sink's settings: a list of objects with name, type and description. */
public final class ColumnList {
  private ColumnList() {}

  public static String write(RowSchema rowSchema) {
    List<Map<String, String>> columns = new ArrayList<>();
    for (Column column : rowSchema.columns()) {
      Map<String, String> members = new LinkedHashMap<>();
      members.put("name", column.name());
      members.put("type", column.type().toString());
      if (column.description() != null) {
        members.put("description", column.description());
      }
      columns.add(members);
    }
    return Json.write(columns);
  }

  /** Rows may still have other columns. */
  public static RowSchema read(String text) {
    if (!(Json.parse(text) instanceof List<?> columns)) {
      throw misshapen();
    }
    return new RowSchema(columns.stream().map(ColumnList::column).toList(), RowSchema.Extent.OPEN);
  }

  private static Column column(Object item) {
    if (!(item instanceof Map<?, ?> members && members.get("name") instanceof String name)) {
      throw misshapen();
    }
    Type type =
        Arrays.stream(Type.values())
            .filter(each -> each.toString().equals(members.get("type")))
            .findFirst()
            .orElseThrow(ColumnList::misshapen);
    return new Column(name, type)
        .describedAs(null, members.get("description") instanceof String text ? text : null);
  }

  private static DataRefusal misshapen() {
    return new DataRefusal("columns must look like [{\"name\": \"id\", \"type\": \"integer\"}]");
  }
}
