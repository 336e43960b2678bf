package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.delimited.DelimitedLines;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.Spool;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.Branch;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a rejects file, or an export of a flow's rejects, as the records that it holds. */
final class RejectedRecords implements AutoCloseable {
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

  /** Takes over the file. */
  static RejectedRecords open(InputFile file, Consumer<String> notes) {
    RowSource rejects = FileFormats.read(file, Format.JSONL, ReadOptions.DEFAULTS);
    notes.accept("this is a rejects file, so the records in it are read");
    return new RejectedRecords(file, rejects);
  }

  /** Those of a flow's sources that have records here. A line that names none is of the default. */
  Set<String> sourcesAmong(List<String> names, String byDefault) {
    Set<String> found = new HashSet<>();
    forEach(
        source -> true,
        (reject, line) -> {
          String name = requireNonNullElse(sourceOf(reject), byDefault);
          if (!names.contains(name)) {
            throw file.refusal(
                "line "
                    + line
                    + " is of the source "
                    + Values.quote(name)
                    + ", which the flow does not have; "
                    + Spelling.suggest(name, names));
          } else if (!isMade(reject)) {
            found.add(name);
          }
        });
    return found;
  }

  /** The records of one source, read with its options. Their branches are noted in their order. */
  RowSource recordsOf(
      Predicate<@Nullable String> source,
      ReadOptions options,
      RejectedBranches branches,
      Consumer<String> notes) {
    Spool spool = new Spool(file.name());
    try {
      Map<?, ?> layout = layout(source);
      boolean delimited = layout.containsKey("delimiter");
      long made = spool(source, layout, spool, branches);
      if (made > 0) {
        notes.accept("rows that an aggregate made are no records, and are left out: " + made);
      }
      return delimited
          ? new DelimitedLines(spool, layout, options)
          : FileFormats.read(spool.asFile(), Format.JSONL, withTimes(options, layout));
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  @Override
  public void close() {
    rejects.close();
  }

  /** Gives the number of rows that are left out. */
  private long spool(
      Predicate<@Nullable String> source,
      Map<?, ?> layout,
      Spool spool,
      RejectedBranches branches) {
    boolean delimited = layout.containsKey("delimiter");
    boolean[] branched = {false};
    forEach(source, (reject, line) -> branched[0] |= !branchOf(reject).equals(Branch.WHOLE));
    // Text that was not JSON may be read as any number of records, and would shift the branches.
    Predicate<Map<String, @Nullable Object>> goesLast =
        reject ->
            branched[0]
                && !delimited
                && reject.get("record") instanceof String
                && branchOf(reject).equals(Branch.WHOLE);
    long[] made = {0};
    for (boolean last : branched[0] ? List.of(false, true) : List.of(false)) {
      forEach(
          source,
          (reject, line) -> {
            if (goesLast.test(reject) != last) {
              return;
            } else if (isMade(reject)) {
              made[0]++;
              return;
            } else if (delimited) {
              spool.add(new ByteSink(256).put(delimitedLine(reject, line, layout).getBytes(UTF_8)));
            } else {
              byte[] json = (jsonLine(reject, line) + "\n").getBytes(UTF_8);
              spool.write(json, json.length);
            }
            branches.add(branchOf(reject));
          });
    }
    return made[0];
  }

  private static boolean isMade(Map<String, @Nullable Object> reject) {
    return (reject.containsKey("row") && reject.get("row") == null)
        || String.valueOf(reject.get("origin")).matches("(window|step):.*");
  }

  private static @Nullable String sourceOf(Map<String, @Nullable Object> reject) {
    return reject.get("source") instanceof String name ? name : null;
  }

  private static Branch branchOf(Map<String, @Nullable Object> reject) {
    return reject.get("skipped") instanceof List<?> edges
        ? new Branch(edges.stream().map(String::valueOf).toList())
        : Branch.WHOLE;
  }

  private Map<?, ?> layout(Predicate<@Nullable String> source) {
    // Maps are equal whatever their order, which matters here.
    Map<String, Map<?, ?>> layouts = new HashMap<>();
    forEach(
        source,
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

  private String delimitedLine(Map<String, @Nullable Object> reject, long line, Map<?, ?> layout) {
    if (DelimitedLines.hasNamedCells(layout)) {
      String joined =
          reject.get("record") instanceof Map<?, ?> cells
              ? DelimitedLines.lineOf(cells, layout)
              : null;
      if (joined == null) {
        throw file.refusal(
            "the record on line "
                + line
                + " must be an object of cells under their columns' names; write it so, or remove the line and mend its file");
      }
      return joined;
    }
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

  private void forEach(
      Predicate<@Nullable String> source, ObjLongConsumer<Map<String, @Nullable Object>> action) {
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
        if (source.test(sourceOf(reject))) {
          action.accept(reject, line);
        }
      }
    }
  }
}
