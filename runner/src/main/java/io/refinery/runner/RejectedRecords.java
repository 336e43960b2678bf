package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.delimited.DelimitedLines;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.Spool;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a rejects file, or an export of a flow's rejects, as the records that it holds. */
final class RejectedRecords {
  private static final int PROBE = 8 * 1024;
  private static final Pattern BEGINNING =
      Pattern.compile(
          "(?s)\uFEFF?\\s*\\{\\s*\"(row|origin)\"\\s*:[^,]*,\\s*\"step\"\\s*:.*?\"column\"\\s*:.*?\"reason\"\\s*:");
  private static final Pattern UNDECODED = Pattern.compile("\\\\x[89A-F][0-9A-F]");
  private static final Set<Type> TIMES = Set.of(Type.DATE, Type.TIME, Type.TIMESTAMP);

  private final InputFile file;
  private final RowSource rejects;

  private RejectedRecords(InputFile file, RowSource rejects) {
    this.file = file;
    this.rejects = rejects;
  }

  static boolean areIn(InputFile file) {
    return BEGINNING.matcher(new String(file.start(PROBE), UTF_8)).lookingAt();
  }

  /** What must be known, beside a source's records as they came, to read them again; or nothing. */
  static Map<String, Object> layoutOf(RowSource source) {
    Map<String, Object> times = new LinkedHashMap<>();
    for (Column column : source.rowSchema().columns()) {
      if (TIMES.contains(column.type())) {
        times.put(column.name(), column.type().toString());
      }
    }
    Map<String, Object> own = source.layout();
    return own.isEmpty() && !times.isEmpty() ? Map.of("columns", times) : own;
  }

  /** Takes over the file. The options are those of the flow's source. */
  static RowSource open(InputFile file, ReadOptions options, Consumer<String> notes) {
    Spool spool = new Spool(file.name());
    try (RowSource rejects = FileFormats.read(file, Format.JSONL, ReadOptions.DEFAULTS)) {
      notes.accept("this is a rejects file, so the records in it are read");
      return new RejectedRecords(file, rejects).unwrap(spool, options, notes);
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  private RowSource unwrap(Spool spool, ReadOptions options, Consumer<String> notes) {
    Map<?, ?> layout = layout();
    boolean delimited = layout.containsKey("delimiter");
    long[] made = {0};
    forEach(
        (reject, line) -> {
          if ((reject.containsKey("row") && reject.get("row") == null)
              || String.valueOf(reject.get("origin")).startsWith("window:")) {
            made[0]++;
          } else if (delimited) {
            spool.add(new ByteSink(256).put(delimitedLine(reject, line).getBytes(UTF_8)));
          } else {
            byte[] json = (jsonLine(reject, line) + "\n").getBytes(UTF_8);
            spool.write(json, json.length);
          }
        });
    if (made[0] > 0) {
      notes.accept("rows that an aggregate made are no records, and are left out: " + made[0]);
    }
    return delimited
        ? new DelimitedLines(spool, layout, options)
        : FileFormats.read(spool.asFile(), Format.JSONL, withTimes(options, layout));
  }

  private Map<?, ?> layout() {
    // Maps are equal whatever their order, which matters here.
    Map<String, Map<?, ?>> layouts = new HashMap<>();
    forEach(
        (reject, line) -> {
          if (reject.get("layout") instanceof Map<?, ?> layout) {
            layouts.put(Json.write(layout), layout);
          }
          if (layouts.size() > 1) {
            throw file.refusal(
                "line "
                    + line
                    + " starts the rejects of a file with other columns; run each part by itself");
          }
        });
    return layouts.isEmpty() ? Map.of() : layouts.values().iterator().next();
  }

  private String delimitedLine(Map<String, @Nullable Object> reject, long line) {
    if (!(reject.get("record") instanceof String text)) {
      throw file.refusal(
          "the record on line " + line + " must be a line of delimited text, as it was");
    }
    String reason =
        Reject.SOURCE.equals(reject.get("step")) ? String.valueOf(reject.get("reason")) : "";
    if (reason.equals(ByteWindow.TOO_LONG)) {
      throw file.refusal(
          "line " + line + " has only the beginning of a record that was too long; remove it");
    } else if (!reason.isEmpty()
        && reject.get("column") == null
        && UNDECODED.matcher(text).find()) {
      throw file.refusal(
          "the record on line "
              + line
              + " has bytes that were not decoded, written like \\xEB; put the right letters there");
    }
    return text;
  }

  /** Only the step that reads can reject JSON as text. Any other text has lost its layout. */
  private String jsonLine(Map<String, @Nullable Object> reject, long line) {
    if (!(reject.get("record") instanceof String text)) {
      return Json.write(reject.get("record"));
    } else if (reject.containsKey("row")
        && reject.get("column") != null
        && !text.stripLeading().startsWith("{")) {
      throw file.refusal(
          "the record on line "
              + line
              + " is delimited text, but no line has the \"layout\" that names its columns;"
              + " keep that of the first line");
    }
    return text.isBlank() ? Json.write(text) : text.replaceAll("[\r\n]", " ");
  }

  /** JSON has no dates or times, so those of a typed source are declared. */
  private static ReadOptions withTimes(ReadOptions options, Map<?, ?> layout) {
    Map<String, DeclaredColumn> columns = new LinkedHashMap<>();
    if (layout.get("columns") instanceof Map<?, ?> types) {
      for (Type time : TIMES) {
        types.forEach(
            (name, type) -> {
              if (time.toString().equals(type)) {
                columns.put(String.valueOf(name), new DeclaredColumn(time, null, null));
              }
            });
      }
    }
    // With a list of nulls, even an empty one, texts are read as their declared types.
    List<String> nulls =
        options.nulls() == null && !columns.isEmpty() ? List.of() : options.nulls();
    options
        .columns()
        .forEach(
            (name, said) ->
                columns.merge(name, said, (time, own) -> own.type() == null ? time : own));
    return new ReadOptions(
        null,
        columns,
        options.types(),
        nulls,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  private void forEach(ObjLongConsumer<Map<String, @Nullable Object>> action) {
    try (RowCursor cursor = rejects.open()) {
      long line = 0;
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        line++;
        if (reading instanceof Reading.Unreadable unreadable) {
          throw file.refusal(
              "line " + line + " of these rejects cannot be read: " + unreadable.reason());
        }
        Map<String, @Nullable Object> reject =
            new Row((Fields) reading, new Origin.Numbered(line)).toObject();
        if (!reject.containsKey("record")) {
          throw file.refusal(
              "line " + line + " of these rejects has no \"record\"; mend or remove it");
        }
        action.accept(reject, line);
      }
    }
  }
}
