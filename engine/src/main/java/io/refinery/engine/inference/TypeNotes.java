package io.refinery.engine.inference;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Finding;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TimePattern;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why a column that looks typed is text, or how an unusual spelling was read. */
final class TypeNotes {
  private static final int MOST_SHOWN = 20;
  private static final Pattern AMOUNT =
      Pattern.compile("(?U)\\s*-?\\p{Sc}?\\s?-?(0|[1-9][0-9]*)([.,][0-9]+)*\\s?[%\\p{Sc}]?\\s*");
  private static final Pattern SIGN = Pattern.compile("(?U)[\\s%\\p{Sc}]");

  private TypeNotes() {}

  static List<String> shortened(List<String> notes) {
    int more = notes.size() - MOST_SHOWN;
    return more <= 0
        ? List.copyOf(notes)
        : Stream.concat(
                notes.stream().limit(MOST_SHOWN), Stream.of("and the like for " + more + " more"))
            .toList();
  }

  static @Nullable String ofDeclared(Tally tally, DecimalMarkEvidence mark, Type type) {
    String number = tally.example(form -> form == Form.POINT_OR_GROUP);
    return number == null || mark != DecimalMarkEvidence.UNSETTLED || !type.isNumber()
        ? null
        : "column %s: %s is read as a fraction; if it is thousands, convert the column with decimal_mark: \",\" in place of declaring its type"
            .formatted(Values.quote(tally.name()), number);
  }

  static @Nullable String of(
      Tally tally, DecimalMarkEvidence mark, TypedColumn typed, TypeInference.Input input) {
    String column = "column " + Values.quote(tally.name());
    if (typed.conversion() != null) {
      if (!typed.conversion().formats().isEmpty()) {
        return column + " is read as dates in the format " + typed.conversion().formats().get(0);
      }
      String grouped = tally.example(form -> form == Form.POINT_OR_GROUP);
      return mark == DecimalMarkEvidence.COMMA && grouped != null
          ? "%s: %s is read as thousands, as the file's other numbers have decimal commas"
              .formatted(column, grouped)
          : null;
    }
    String why =
        typed.column().type() == Type.STRING && tally.values() > 0
            ? whyText(tally, typed, input)
            : null;
    return why == null ? null : column + " stays text: " + why;
  }

  private static @Nullable String whyText(
      Tally tally, TypedColumn typed, TypeInference.Input input) {
    String number = tally.example(TypeNotes::needsMark);
    if (number != null && tally.count(form -> form.family() == Type.DECIMAL) == tally.values()) {
      if (tally.has(Form.POINT_DECIMAL) && tally.has(Form.COMMA_DECIMAL)) {
        return "it has both decimal points and decimal commas; replace one with the other, and convert it";
      }
      return Values.quote(number)
          + (input == TypeInference.Input.SEMICOLON_TEXT && !tally.has(Form.GROUPS)
              ? " could be read in two ways, and the file's other numbers do not settle it"
              : typed.column().finding() instanceof Finding.UnsettledNumbers
                  ? " could be thousands or a fraction"
                  : " is not a plain number")
          + "; convert it with a decimal_mark";
    }
    if (tally.count(form -> form.family() == Type.TIMESTAMP) == tally.values()) {
      return whyNotTime(tally);
    }
    String text = tally.example(form -> form == Form.TEXT);
    if (text != null && AMOUNT.matcher(text).matches() && SIGN.matcher(text).find()) {
      return Values.quote(text) + " has more in it than a number; remove the rest, and convert it";
    }
    String stray = typed.column().stray();
    if (stray == null
        || !DecimalMarkEvidence.isMostlyNumbers(tally)
        || NumberText.PLAIN.parse(stray) != null) {
      return null;
    }
    return Values.quote(stray)
        + (NumberText.POINT.parseSigned(stray) == null
            ? " is not a number; convert the column, or list the value in nulls"
            : " is not a plain number; convert it with a decimal_mark");
  }

  private static @Nullable String whyNotTime(Tally tally) {
    String date = tally.example(form -> form == Form.OTHER_DATE);
    List<TimePattern> formats = tally.dateFormats();
    if (tally.hasFarOffDates()) {
      return null;
    } else if (date != null) {
      return formats.size() == 2
          ? "day and month could swap in %s; convert it with the format %s or %s"
              .formatted(date, formats.get(0), formats.get(1))
          : "no one format fits %s and its other values; convert it with a format".formatted(date);
    }
    String local = tally.example(form -> form == Form.LOCAL_TIMESTAMP);
    return local == null ? null : local + " has no offset; convert it to timestamp with its zone";
  }

  private static boolean needsMark(Form form) {
    return form == Form.COMMA_DECIMAL
        || form == Form.COMMA_OR_GROUP
        || form == Form.POINT_OR_GROUP
        || form == Form.GROUPS;
  }
}
