package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.report.Finding;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The options of a file's upload, with those of the dataset's last one that say what its values
 * are: without them, the same codes would be read as other values. The layout is each file's own.
 */
final class KeptOptions {
  private static final String COLUMNS = "columns";
  private static final List<String> LASTING = List.of("types", "nulls", COLUMNS);

  private final Map<String, Object> given;
  private final Map<String, Object> kept;
  private final Map<String, Object> keptColumns;

  /** Throws a {@link DataRefusal} for options that cannot be read. */
  KeptOptions(String options, @Nullable String earlier) {
    try {
      Node document = Documents.parse(options);
      var unused = Binder.bind(document, ReadOptions.class);
      given = membersOf(document.value());
    } catch (Refusal refusal) {
      throw new DataRefusal(refusal.render("options", options));
    }
    kept = membersOf(earlier == null ? null : Documents.parse(earlier).value());
    kept.keySet().retainAll(LASTING);
    keptColumns = membersOf(kept.remove(COLUMNS));
    kept.keySet().removeAll(given.keySet());
    keptColumns.keySet().removeAll(membersOf(given.get(COLUMNS)).keySet());
  }

  /** Forgets what was said of columns that the new file lacks. */
  void keepOnly(RowSchema rowSchema) {
    keptColumns.keySet().removeIf(name -> rowSchema.find(name) == null);
  }

  /** All of them, as JSON. */
  String text() {
    return Json.write(over(given));
  }

  List<Finding> notes() {
    Map<String, Object> taken = over(Map.of());
    return taken.isEmpty()
        ? List.of()
        : List.of(Finding.of("the file is read as the last one was, with " + Json.write(taken)));
  }

  private Map<String, Object> over(Map<String, Object> own) {
    Map<String, Object> all = new LinkedHashMap<>(kept);
    all.putAll(own);
    Map<String, Object> columns = new LinkedHashMap<>(keptColumns);
    columns.putAll(membersOf(all.remove(COLUMNS)));
    if (!columns.isEmpty()) {
      all.put(COLUMNS, columns);
    }
    return all;
  }

  private static Map<String, Object> membersOf(@Nullable Object mapping) {
    Map<String, Object> members = new LinkedHashMap<>();
    if (mapping instanceof Map<?, ?> map) {
      map.forEach((key, value) -> members.put(String.valueOf(key), value));
    }
    members.values().removeIf(Objects::isNull);
    return members;
  }
}
