package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.logs.Grok;
import io.refinery.engine.logs.LineParser;
import io.refinery.engine.logs.LogLayout;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.FoundColumns;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Step(
    op = "parse_log",
    plain = "Splits the lines of a log into columns.",
    words = "log, access log, apache, nginx, syslog, logfmt, grok, key value",
    category = Category.TEXT,
    help =
        "Replaces a line of a log with the columns that it holds, by a layout or by a grok pattern."
            + " A line that does not fit is an error of the row.",
    examples = {
      @Example(
          step = "{op: parse_log, column: line, layout: common}",
          input =
              "{\"line\":\"192.0.2.7 - - [02/Jan/2026:10:00:00 +0100] \\\"GET /cart HTTP/1.1\\\" 304 -\"}",
          output =
              "{\"client\":\"192.0.2.7\",\"user\":null,\"time\":\"2026-01-02T09:00:00Z\",\"method\":\"GET\",\"path\":\"/cart\",\"protocol\":\"HTTP/1.1\",\"status\":304,\"bytes\":null}"),
      @Example(
          step = "{op: parse_log, column: line, layout: logfmt}",
          input = "{\"line\":\"level=info msg=\\\"cart saved\\\" cached\"}",
          output = "{\"level\":\"info\",\"msg\":\"cart saved\",\"cached\":true}"),
      @Example(
          step =
              "{op: parse_log, column: line, grok: '%{LOGLEVEL:level} took %{INT:millis:int}ms'}",
          input = {"{\"line\":\"WARN took 310ms\"}", "{\"line\":\"started\"}"},
          output = "{\"level\":\"WARN\",\"millis\":310}",
          rejects = "\"started\" does not match the pattern")
    })
record ParseLog(
    @Shown("Column") @Param("The column that holds the lines.") ColumnName column,
    @Shown(
            value = "Layout",
            choices = {
              "combined=Web server, with referrer and agent",
              "common=Web server, common",
              "syslog=Syslog",
              "logfmt=Names and values (logfmt)"
            })
        @Param("The layout of the lines.")
        @Nullable LogLayout layout,
    @Shown(value = "Or a grok pattern", hint = "Such as %{IP:client} took %{INT:millis:int}ms.")
        @Param("A pattern in place of a layout, in which %{NAME:column} takes a part.")
        @Nullable String grok,
    @Shown(value = "Patterns of your own", use = Shown.Use.RARE)
        @Param(value = "More patterns for grok, by name.", otherwise = "{}")
        Map<String, String> patterns,
    @Shown(value = "Time zone", use = Shown.Use.RARE)
        @Param("The zone of syslog's times that name none. The default is UTC.")
        @Nullable ZoneId zone,
    @Shown(value = "Year", use = Shown.Use.RARE)
        @Param(
            "The year of syslog's times that name none. The default is the latest that is not after"
                + " the record's timestamp, or for a file, now.")
        @Nullable Integer year)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    Column input = Takes.TEXT.column(scope, column);
    LineParser parser = parser(scope);
    String prefix = scope.prefixOf(input.name());
    declare(
        scope,
        input,
        parser.columns().stream().map(each -> each.withName(prefix + each.name())).toList());
    Slot slot = new Slot(input.name());
    FoundColumns found = new FoundColumns(slot, true);
    List<String> names = parser.columns().stream().map(Column::name).toList();
    List<@Nullable Object> nulls = Collections.nCopies(names.size(), null);
    List<@Nullable Object> fallbacks = new ArrayList<>();
    parser.columns().forEach(each -> fallbacks.add(scope.fallback(each.type())));
    boolean recovers = scope.recovers();
    return row -> {
      if (slot.position(row) == Shape.ABSENT) {
        return Outcome.KEEP;
      }
      Object result = Takes.TEXT.apply(slot, row, line -> parser.parse(line, row.origin().time()));
      if (result instanceof LineParser.Parsed parsed) {
        return found.add(row, parsed.names(), parsed.values());
      } else if (result instanceof Failure failure && !recovers) {
        return new Outcome.Rejected(slot.name(), failure.reason());
      }
      return found.add(row, names, result == null ? nulls : fallbacks);
    };
  }

  private LineParser parser(Scope scope) {
    scope.requireOneOf("layout", "grok");
    scope.refuseBeside("layout", "patterns");
    if (layout != LogLayout.SYSLOG && (zone != null || year != null)) {
      throw scope.refusal(
          zone == null ? "year" : "zone", "this is for the layout syslog", "remove it");
    } else if (year != null && (year < 1 || year > 9999)) {
      throw scope.refusal("year", "a year is from 1 to 9999", null);
    } else if (layout == null) {
      return new Grok(Objects.requireNonNull(grok), patterns, scope.spanOf("grok"));
    } else if (layout == LogLayout.SYSLOG && year == null) {
      scope.mark(Footprint.Trait.VARIES);
    }
    return layout.parser(zone == null ? ZoneOffset.UTC : zone, year);
  }

  /** The new columns stand where the line stood. */
  private void declare(Scope scope, Column input, List<Column> made) {
    List<Column> columns = new ArrayList<>(scope.rowSchema().columns());
    int position = columns.contains(input) ? columns.indexOf(input) : columns.size();
    columns.remove(input);
    columns.addAll(position, made);
    NewColumns.reserve(
        scope, made.stream().map(each -> column.renamed(each.name())).toList(), List.of(input));
    made.forEach(each -> scope.write(each.name(), each.type()));
    scope.produce(new RowSchema(columns, scope.rowSchema().extent()), "parsed it");
    if (made.isEmpty()) {
      scope.produceUnknown();
    }
  }
}
