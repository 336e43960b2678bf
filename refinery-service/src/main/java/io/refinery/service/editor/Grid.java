package io.refinery.service.editor;

import com.fasterxml.jackson.annotation.JsonValue;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.RawJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(name = "EditorGrid", description = "A sheet's columns, and the cells in one window of it.")
public record Grid(
    List<GridColumn> columns,
    @Schema(description = "Every field and item inside the columns, in sight or not.")
        List<GridField> fields,
    @Schema(description = "The columns that the step took away.") List<String> dropped,
    @Schema(description = "How many rows there are to show.") int rows,
    @Schema(description = "The rows in the window.") List<GridRow> window) {
  static final int LONGEST_CELL = 500;
  private static final int MOST_ROWS = 500;
  private static final int MOST_COLUMNS = 100;
  private static final int MOST_ITEMS = 20;
  static final Grid EMPTY = new Grid(List.of(), List.of(), List.of(), 0, List.of());

  @Schema(
      name = "EditorWindow",
      description = "Which cells to send. Rows and columns count from 0.")
  public record Window(
      Showing show,
      @Schema(description = "The column, for invalid and missing.", nullable = true)
          @Nullable String of,
      int row,
      int rows,
      int column,
      int columns) {
    public Window {
      Objects.requireNonNull(show);
    }
  }

  @Schema(
      description =
          "Which rows to show: those kept, all that came to the step, those that it changed or took out, those that it rejected, or those whose cell in one column is invalid or missing.",
      enumeration = {"kept", "all", "affected", "rejected", "invalid", "missing"})
  public enum Showing {
    KEPT,
    ALL,
    AFFECTED,
    REJECTED,
    INVALID,
    MISSING;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Schema(description = "A column of the grid.")
  public record GridColumn(
      String name,
      String type,
      @Schema(description = "Whether the step made it.") boolean added,
      @Schema(description = "How many of its cells the step changed.") int changed,
      @Schema(description = "What its name starts with if it is a field, such as user.")
          String holder,
      @Schema(description = "Whether it has fields or items to show.") boolean opens) {}

  @Schema(description = "A field or an item, under its path.")
  public record GridField(String name, String type) {}

  @Schema(description = "A row of the grid.")
  public record GridRow(
      @Schema(description = "The record's number in its file or partition.") long number,
      boolean kept,
      @Schema(description = "Why it was rejected.", nullable = true) @Nullable String reason,
      @Schema(description = "The column at fault.", nullable = true) @Nullable String fault,
      @Schema(description = "The cells' texts, with null for a missing value.")
          List<@Nullable String> cells,
      @Schema(description = "What the changed cells held, by their place in cells.")
          Map<Integer, @Nullable String> before,
      @Schema(
              description =
                  "The first values of the cells that have one for each item of a list, by their place.")
          Map<Integer, List<@Nullable String>> items) {}

  static Grid of(Sheet last, Window window, Lens lens) {
    Sheet sheet = last.together(lens.together());
    RowSchema before = sheet.rowSchemaBefore();
    RowSchema all = window.show == Showing.REJECTED ? before : sheet.rowSchema();
    RowSchema rowSchema = new RowSchema(lens.shown(all.columns()), all.extent());
    List<GridField> fields = new ArrayList<>();
    Map<String, String> holders = new HashMap<>();
    for (Column column : all.paths()) {
      column
          .contentsOrUnknown()
          .fields()
          .forEach(field -> holders.put(column.name() + "." + field.name(), column.name() + "."));
      if (all.find(column.name()) == null) {
        fields.add(new GridField(column.name(), column.type().toString()));
      }
    }
    List<GridColumn> columns =
        rowSchema.columns().stream()
            .map(
                each ->
                    new GridColumn(
                        each.name(),
                        each.type().toString(),
                        before.at(each.name()) == null,
                        sheet.changes(each.name()),
                        holders.getOrDefault(each.name(), ""),
                        !fieldsOf(each).isEmpty()))
            .toList();
    List<Line> shown =
        sheet.lines().stream().filter(test(sheet, window, columns).and(lens.selects(all))).toList();
    List<Slot> slots =
        part(rowSchema.names(), window.column, Math.min(window.columns, MOST_COLUMNS))
            .map(Slot::new)
            .toList();
    return new Grid(
        columns,
        fields,
        before.names().stream().filter(name -> all.find(name) == null).toList(),
        shown.size(),
        part(shown, window.row, Math.min(window.rows, MOST_ROWS))
            .map(line -> row(line, slots))
            .toList());
  }

  /** What a column opens into. A list of objects opens straight into their fields. */
  static List<Column> fieldsOf(Column column) {
    return column.inside().stream()
        .flatMap(
            inner ->
                inner.name().endsWith(Contents.ITEM)
                        && !inner.contentsOrUnknown().fields().isEmpty()
                    ? inner.inside().stream()
                    : Stream.of(inner))
        .toList();
  }

  private static <T> Stream<T> part(List<T> all, int first, int count) {
    return all.stream().skip(Math.max(0, first)).limit(Math.max(0, count));
  }

  private static Predicate<Line> test(Sheet sheet, Window window, List<GridColumn> columns) {
    Column column = window.of == null ? null : sheet.rowSchema().at(window.of);
    return switch (window.show) {
      case KEPT -> Line::kept;
      case ALL -> line -> true;
      case REJECTED -> line -> line.reject() != null;
      case AFFECTED -> {
        List<Slot> changed =
            columns.stream()
                .filter(each -> each.changed > 0)
                .map(each -> new Slot(each.name))
                .toList();
        yield line ->
            !line.kept() || line.before() == null || changed.stream().anyMatch(line::changes);
      }
      case INVALID, MISSING -> column == null ? Line::kept : faulty(sheet, column, window.show);
    };
  }

  private static Predicate<Line> faulty(Sheet sheet, Column column, Showing fault) {
    Slot slot = new Slot(column.name());
    Set<String> unfit = sheet.summary(column).unfit();
    return line ->
        line.kept()
            && Cell.ofEach(line.row(), slot).stream()
                .anyMatch(
                    cell ->
                        cell == null
                            ? fault == Showing.MISSING
                            : fault == Showing.INVALID && unfit.contains(shortened(cell.text())));
  }

  private static GridRow row(Line line, List<Slot> slots) {
    List<@Nullable String> cells = new ArrayList<>();
    Map<Integer, @Nullable String> before = new HashMap<>();
    Map<Integer, List<@Nullable String>> items = new HashMap<>();
    for (Slot slot : slots) {
      List<@Nullable Object> each = slot.items(line.row());
      if (each != null) {
        List<@Nullable String> texts = new ArrayList<>();
        for (Object item : each.subList(0, Math.min(each.size(), MOST_ITEMS))) {
          String text = RawJson.textOf(item);
          texts.add(text == null ? null : shortened(text));
        }
        items.put(cells.size(), texts);
      }
      if (line.before() != null && line.changes(slot)) {
        before.put(cells.size(), text(slot, line.before()));
      }
      cells.add(text(slot, line.row()));
    }
    Reject reject = line.reject();
    return new GridRow(
        line.row().origin().row(),
        line.kept(),
        reject == null ? null : reject.reason(),
        reject == null ? null : reject.column(),
        cells,
        before,
        items);
  }

  static @Nullable String text(Slot slot, Row row) {
    String text = slot.text(row);
    return text == null ? null : shortened(text);
  }

  static String shortened(String text) {
    return text.length() <= LONGEST_CELL
        ? text
        : text.substring(0, text.offsetByCodePoints(LONGEST_CELL, -1)) + "…";
  }
}
