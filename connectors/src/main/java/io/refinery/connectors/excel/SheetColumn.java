package io.refinery.connectors.excel;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.Form;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a sheet. Cells of one kind keep their type. Where kinds are mixed, as with a number
 * stored as text or {@code N/A} among dates, the column is read as delimited text would be. But
 * text stays text where it is not spelt as a number cell would be, as {@code 1.10} is not, or where
 * most cells are text.
 */
record SheetColumn(TypedColumn typed, boolean mixed) {
  private static final Pattern AS_A_NUMBER_CELL =
      Pattern.compile("0|[-−]?(0(?=\\.)|[1-9][0-9]*)(\\.[0-9]*[1-9])?");

  /** Gathers what a column's cells are. */
  static final class Census {
    private final Set<Type> types = EnumSet.noneOf(Type.class);
    private final Tally tally;
    private final List<String> nulls;
    private long texts;
    private long others;
    private @Nullable String ownSpelling;

    Census(Tally tally, List<String> nulls) {
      this.tally = tally;
      this.nulls = nulls;
    }

    void add(@Nullable Object value) {
      if (value == null || (!nulls.isEmpty() && nulls.contains(Values.text(value)))) {
        return;
      } else if (value instanceof String text) {
        tally.add(text);
        if (Form.of(text) != Form.MARKER) {
          texts++;
          if (ownSpelling == null && !AS_A_NUMBER_CELL.matcher(Text.strip(text)).matches()) {
            ownSpelling = text;
          }
        }
      } else {
        others++;
        types.add(Values.typeOf(value));
        tally.addTyped(Values.typeOf(value));
      }
    }

    /** Chooses between the column as its cells are stored and as their spellings would be read. */
    SheetColumn settle(TypedColumn stored, TypedColumn spelt, boolean declared, boolean infers) {
      Type type =
          types.equals(Set.of(Type.DATE, Type.TIMESTAMP))
              ? Type.TIMESTAMP
              : types.stream().reduce(Type::or).orElse(Type.STRING);
      if (types.isEmpty()) {
        return new SheetColumn(stored, false);
      } else if (!declared
          && !infers
          && spelt.column().type().isNumber()
          && (ownSpelling != null || texts > others)) {
        return new SheetColumn(like(spelt, stored.column().withType(Type.STRING), null), true);
      } else if (texts > 0 || type == Type.ANY || declared) {
        return new SheetColumn(
            like(spelt, spelt.column().withName(stored.column().name()), spelt.conversion()), true);
      }
      return new SheetColumn(
          like(stored, stored.column().withType(type), Conversion.to(type)), false);
    }

    /** Why a column that is mostly numbers is text, if it is. */
    @Nullable String note(SheetColumn settled) {
      Column column = settled.typed.column();
      boolean numbers = others >= texts && types.stream().allMatch(Type::isNumber);
      return numbers && ownSpelling != null && column.type() == Type.STRING
          ? "column %s stays text: %s is stored as text among its numbers; convert the column, or list the value in nulls"
              .formatted(Values.quote(column.name()), Values.quote(ownSpelling))
          : null;
    }

    private static TypedColumn like(
        TypedColumn counted, Column column, @Nullable Conversion conversion) {
      return new TypedColumn(
          column, conversion, counted.nulls(), counted.values(), counted.losses());
    }
  }

  @Nullable Object value(SheetRow row, int column) {
    Object value = row.cell(column);
    if (value == null) {
      return null;
    } else if (mixed || value instanceof String) {
      return typed.read(Objects.requireNonNull(row.text(column)));
    } else if (!typed.nulls().isEmpty() && typed.nulls().contains(Values.text(value))) {
      return null;
    }
    Type type = typed.column().type();
    if (type == Type.DECIMAL && value instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    return type == Type.TIMESTAMP && value instanceof LocalDate date
        ? date.atStartOfDay().toInstant(ZoneOffset.UTC)
        : value;
  }
}
