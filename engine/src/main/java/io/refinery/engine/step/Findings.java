package io.refinery.engine.step;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses to order or match by a column where a doubt about its type could change the result. */
public final class Findings {
  private Findings() {}

  /** How the texts of a column are put in order. Null stands for values that no column holds. */
  public static TextOrder order(@Nullable Column column, Span where) {
    if (column == null) {
      return TextOrder.EVIDENT;
    }
    String convert = "convert it first: {op: convert, column: " + StepText.of(column.name());
    if (column.finding() instanceof Finding.UnsettledNumbers numbers) {
      boolean commas = numbers.example().contains(",");
      throw new Refusal(
          where,
          noOrder(column, numbers.example() + " could be thousands or a fraction"),
          "%s, to: decimal, decimal_mark: \"%s\"} reads it as thousands"
              .formatted(convert, commas ? "." : ","));
    } else if (column.finding() instanceof Finding.UnreadDates dates) {
      throw new Refusal(
          where,
          noOrder(column, "no format is known for dates such as " + Values.quote(dates.example())),
          convert + ", to: date, format: …}, or to: timestamp");
    }
    return column.finding() instanceof Finding.Ordered known ? known.order() : TextOrder.EVIDENT;
  }

  /** How the texts of a column are read as dates. It refuses one that fits two formats. */
  public static TextOrder dates(@Nullable Column column, Span where) {
    if (column != null
        && column.finding() instanceof Finding.UnreadDates dates
        && !dates.formats().isEmpty()) {
      throw new Refusal(
          where,
          "%s is text: day and month could swap in %s, and in all its other dates"
              .formatted(Values.quote(column.name()), dates.example()),
          "convert it first: {op: convert, column: %s, to: date, format: %s}, or with %s"
              .formatted(
                  StepText.of(column.name()), dates.formats().get(0), dates.formats().get(1)));
    }
    return Finding.orderOfDates(column == null ? null : column.finding());
  }

  /** As {@link #order}, where the result is the least or the greatest value itself. */
  public static TextOrder orderOfExtremes(@Nullable Column column, Span where) {
    if (column != null
        && column.finding() instanceof Finding.Ordered known
        && known.obstacle() != null) {
      throw new Refusal(
          where,
          "%s is text, because of values such as %s, so it has no least or greatest"
              .formatted(Values.quote(column.name()), Values.quote(known.obstacle())),
          "convert it first, after set_missing for words or parse_number for signs; to go by"
              + " its letters, convert it to string");
    }
    return order(column, where);
  }

  /** Refuses a column whose numbers may be codes, which would meet although they differ. */
  public static void requireKey(Column column, Span where) {
    if (column.finding() instanceof Finding.Codes codes) {
      String name = StepText.of(column.name());
      throw new Refusal(
          where,
          "%s holds both %s and %s, so it may be numbers or codes, and they match differently"
              .formatted(Values.quote(column.name()), codes.one(), codes.other()),
          "declare its type where it is read: columns: {%s: string} or columns: {%s: decimal}"
              .formatted(name, name));
    }
  }

  /**
   * How to give a column a type, without changing what its numbers mean.
   *
   * @param advice the words for one step that does it, with %s for the step
   */
  public static String conversion(Column column, Type type, String advice) {
    Map<String, Object> step =
        StepText.step("convert", "column", column.name(), "to", type.toString());
    if (type.isNumber() && column.finding() instanceof Finding.UnsettledNumbers numbers) {
      step.put("decimal_mark", numbers.example().contains(",") ? "." : ",");
      return "if %s is thousands, convert it first with %s; if it is a fraction, give the other mark"
          .formatted(numbers.example(), StepText.of(step));
    } else if (type.isNumber() && column.finding() instanceof Finding.Ordered known) {
      NumberText marks = known.order() == TextOrder.COMMA ? NumberText.COMMA : NumberText.POINT;
      Amount amount = known.obstacle() == null ? null : Amount.of(known.obstacle());
      if (amount != null && amount.isFigure() && !amount.unit().isEmpty()) {
        step = StepText.step("parse_number", "column", column.name(), "units", amount.unit());
        step.put("decimal_mark", marks.mark());
      } else if (amount != null && amount.isFigure()) {
        step.put("decimal_mark", marks.mark());
      }
    }
    return advice.formatted(StepText.of(step));
  }

  /** Notes that the user has given a column this type, which settles what it holds. */
  public static void declare(Scope scope, String name, Type type) {
    Column column = scope.rowSchema().find(name);
    if (column != null && type == Type.STRING) {
      scope.produce(scope.rowSchema().with(column.with(Finding.DECLARED_TEXT)));
    }
  }

  private static String noOrder(Column column, String cause) {
    return Values.quote(column.name()) + " is text and has no order: " + cause;
  }
}
