package io.refinery.sinks;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a reader of a sink's folder finds. */
public final class Published {
  private Published() {}

  public static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(file -> !file.getFileName().toString().startsWith(".")).sorted().toList();
    }
  }

  /** The rows of all files in the order of their names, as JSON. */
  public static List<String> rows(Path folder) throws IOException {
    List<String> rows = new ArrayList<>();
    for (Path file : files(folder)) {
      try (RowSource source = FileFormats.read(file, ReadOptions.DEFAULTS);
          RowCursor cursor = source.open()) {
        for (Reading next = cursor.next(); next != null; next = cursor.next()) {
          rows.add(Json.write(new Row((Fields) next, new Origin.Numbered(1)).toObject()));
        }
      }
    }
    return rows;
  }
}
