package io.refinery.engine.fuzz;

import static io.refinery.engine.fuzz.JsonFuzzer.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Refusal;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;

/** The path parser, and steps on whatever it takes for a path. */
public final class PathFuzzer {
  static final String RECORD =
      """
      {"a":{"b":" x ","c":[1,{"b":2e1},[3],null],"d.e":{"b":null}},"l":[{"b":"y","c":[{"b":1.5}]},{}],\
      "n":null,"s":"text","a.b":4}""";

  private static final List<String> STEPS =
      List.of(
          "{op: trim, columns: [%s, %s]}",
          "{op: drop, columns: [%s, %s]}",
          "{op: select, columns: [%s, %s]}",
          "{op: rename, column: %s, to: %s}",
          "{op: copy, column: %s, into: %s}",
          "{op: move, column: %s, after: %s}",
          "{op: nest, column: %s, into: %s}",
          "{op: explode, column: %s, position: %s}",
          "{op: unpivot, keep: %s, name_into: %s}",
          "{op: flatten, columns: [%s, %s]}",
          "{op: mask, column: %s, into: %s}",
          "{op: lag, column: %s, into: %s}",
          "{op: aggregate, by: [%s, %s]}");

  private PathFuzzer() {}

  /** The first byte chooses a step, and a bar parts its two names. */
  public static void fuzzerTestOneInput(byte[] input) {
    String[] names = new String(input, UTF_8).split("\\|", -1);
    for (String name : names) {
      ColumnPath path = ColumnPath.parse(name);
      same(path == null ? name : path.toString(), name);
    }
    if (names.length == 3 && input.length < 200) {
      run(
          STEPS
              .get(Math.floorMod(input[0], STEPS.size()))
              .formatted(Json.write(names[1]), Json.write(names[2])));
    }
  }

  /** A step may be refused or reject the record, but must not break, and must write sound JSON. */
  static void run(String step) {
    Row row = Trial.rows(RECORD).get(0);
    RowSchema named = new RowSchema(List.of(), RowSchema.Extent.COMPLETE).including(List.of(row));
    for (RowSchema known :
        List.of(RowSchema.UNKNOWN, ContentsSurvey.sampled(named, List.of(row)))) {
      try {
        Trial trial = Trial.run(Trial.flow("- " + step), known, Datasets.of(Map.of()), RECORD);
        trial
            .reasons()
            .forEach(reason -> same(reason.startsWith("the step broke") ? reason : "", ""));
        trial.output.forEach(
            json ->
                same(
                    new JsonRowReader().read(json.getBytes(UTF_8)) instanceof Fields ? "" : json,
                    ""));
      } catch (Refusal refusal) {
        same(refusal.render("flow.yaml", Trial.flow("- " + step)).isEmpty(), false);
      }
    }
  }
}
