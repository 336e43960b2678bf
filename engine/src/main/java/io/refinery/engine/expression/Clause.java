package io.refinery.engine.expression;

import static io.refinery.engine.expression.ExpressionEditor.quoted;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "One line of a condition: a column, a test and its values.")
public record Clause(
    String column,
    ColumnTest test,
    @Schema(description = "As they are typed. In a list, null stands for a missing value.")
        List<@Nullable String> values,
    @Schema(description = "Whether the value is the name of another column.") boolean ofColumn,
    boolean anyCase) {
  private static final Pattern NUMBER = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  public Clause {
    Objects.requireNonNull(column);
    Objects.requireNonNull(test);
    Objects.requireNonNull(values);
  }

  public static Clause of(String column, ColumnTest test, String... values) {
    return new Clause(column, test, List.of(values), false, false);
  }

  static boolean isNumber(@Nullable String text) {
    return text != null && NUMBER.matcher(text.strip()).matches();
  }

  boolean filledIn() {
    boolean isList = test == ColumnTest.ONE_OF || test == ColumnTest.NONE_OF;
    return !column.isEmpty()
        && values.size() >= test.needs()
        && (isList
            || test == ColumnTest.SHAPED
            || values.stream()
                .limit(test.needs())
                .allMatch(each -> each != null && !each.isEmpty()));
  }

  /** The expression, with each value written as the column's type calls for. */
  String write(RowSchema rowSchema) {
    return PathText.condition(column, rowSchema, name -> write(name, rowSchema));
  }

  private String write(String name, RowSchema rowSchema) {
    Column known = rowSchema.at(column);
    Type type = known == null ? Type.ANY : known.type();

    // Text is ordered letter by letter, which would put 10 before 9.
    boolean asNumber = type == Type.STRING && test.orders() && !ofColumn && isNumber(values.get(0));
    boolean nested = type == Type.LIST || type == Type.OBJECT;
    String subject =
        asNumber
            ? "to_decimal(" + name + ")"
            : nested && test != ColumnTest.CONTAINS && test != ColumnTest.LACKS
                ? "to_json(" + name + ")"
                : name;
    subject = lowers() ? "lower(" + subject + ")" : subject;
    Type wanted = lowers() ? Type.STRING : asNumber ? Type.DECIMAL : type;
    List<String> written = values.stream().map(value -> value(value, wanted, rowSchema)).toList();
    String first = written.isEmpty() ? "" : written.get(0);
    String list = written.stream().collect(Collectors.joining(", ", "(", ")"));
    String given = values.isEmpty() ? "" : String.valueOf(values.get(0));
    String text = quoted(lowers() ? Text.lower(given) : given);
    return switch (test) {
      case IS -> subject + " == " + first;
      case IS_NOT -> subject + " != " + first;
      case ONE_OF -> subject + " in " + list;
      case NONE_OF -> subject + " not in " + list;
      case GREATER -> subject + " > " + first;
      case AT_LEAST -> subject + " >= " + first;
      case LESS -> subject + " < " + first;
      case AT_MOST -> subject + " <= " + first;
      case BETWEEN -> subject + " between " + first + " and " + written.get(1);
      case CONTAINS -> "contains(" + subject + ", " + text + ")";
      case LACKS -> "not contains(" + subject + ", " + text + ")";
      case STARTS_WITH -> "starts_with(" + subject + ", " + text + ")";
      case ENDS_WITH -> "ends_with(" + subject + ", " + text + ")";
      case MISSING -> name + " is null";
      case PRESENT -> name + " is not null";
      case VALID -> "is_valid(" + name + ", " + text + ")";
      case INVALID -> "not is_valid(" + name + ", " + text + ")";
      case SHAPED -> "matches(" + subject + ", " + quoted(TextShape.regexOf(given)) + ")";
      case MATCHES -> "matches(" + subject + ", " + text + ")";
    };
  }

  private boolean lowers() {
    return anyCase && test.canIgnoreCase();
  }

  private String value(@Nullable String value, Type type, RowSchema rowSchema) {
    if (value == null) {
      return "null";
    } else if (ofColumn && test.comparesOneValue()) {
      return lowers()
          ? "lower(" + PathText.of(value, rowSchema) + ")"
          : PathText.of(value, rowSchema);
    }
    // Among values of any type, '5' equals 5 and fails on no text, where 5 would.
    boolean bare =
        type == Type.BOOLEAN
            ? value.equals("true") || value.equals("false")
            : isNumber(value) && (type.isNumber() || (type == Type.ANY && test.orders()));
    return bare ? value.strip() : quoted(lowers() ? Text.lower(value) : value);
  }
}
