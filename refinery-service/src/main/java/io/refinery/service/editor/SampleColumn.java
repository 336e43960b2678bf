package io.refinery.service.editor;

import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimeText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "One column of a sample in full, as charts take it.")
public record SampleColumn(
    String name,
    @Schema(
            description = "What most of its values are.",
            enumeration = {"number", "time", "text"})
        String kind,
    @Schema(description = "Each row's text, or null.") List<@Nullable String> texts,
    @Schema(
            description =
                "Each row's finite number or its milliseconds since 1970, or null. Empty for text.")
        List<@Nullable Double> numbers) {

  public static List<SampleColumn> of(Sheet sheet) {
    return sheet.rowSchema().names().stream().map(name -> of(sheet, new Slot(name))).toList();
  }

  private static SampleColumn of(Sheet sheet, Slot slot) {
    List<@Nullable Object> values = new ArrayList<>();
    List<@Nullable String> texts = new ArrayList<>();
    sheet
        .rows()
        .forEach(
            row -> {
              Object value = slot.get(row);
              String text = value == null ? null : slot.text(row);
              values.add(value);
              texts.add(text == null ? null : Grid.shortened(text));
            });
    return of(slot.name(), values, texts);
  }

  static SampleColumn of(String name, List<@Nullable Object> values, List<@Nullable String> texts) {
    List<@Nullable Double> numbers = ifMost(values, SampleColumn::number);
    if (!numbers.isEmpty() && values.stream().anyMatch(SampleColumn::isLongId)) {
      return new SampleColumn(name, "text", texts, List.of());
    } else if (!numbers.isEmpty()) {
      return new SampleColumn(name, "number", texts, numbers);
    }
    List<@Nullable Double> times = ifMost(values, SampleColumn::millis);
    return new SampleColumn(name, times.isEmpty() ? "text" : "time", texts, times);
  }

  /** Each value's place on a line; none unless most values have one. */
  private static List<@Nullable Double> ifMost(
      List<@Nullable Object> values, Function<Object, @Nullable Double> place) {
    List<@Nullable Double> places = new ArrayList<>(values.size());
    values.forEach(value -> places.add(value == null ? null : place.apply(value)));
    long placed = places.stream().filter(Objects::nonNull).count();
    return placed * 2 > values.stream().filter(Objects::nonNull).count() ? places : List.of();
  }

  /** A browser would take such a number for its neighbours, and chart several ids as one. */
  private static boolean isLongId(@Nullable Object value) {
    return (value instanceof Long || (value instanceof BigDecimal exact && exact.scale() == 0))
        && Math.abs(((Number) value).doubleValue()) >= 0x1p53;
  }

  private static @Nullable Double number(Object value) {
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? Double.valueOf(number.doubleValue())
        : null;
  }

  /** JSON has no type for times, so text that spells one counts too. */
  private static @Nullable Double millis(Object value) {
    Object time = value instanceof String text ? TimeText.parse(Text.strip(text)) : value;
    Instant instant;
    if (time instanceof LocalDate date) {
      instant = date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (time instanceof LocalDateTime local) {
      instant = local.toInstant(ZoneOffset.UTC);
    } else if (time instanceof TemporalAccessor zoned
        && zoned.isSupported(ChronoField.INSTANT_SECONDS)) {
      instant = Instant.from(zoned);
    } else {
      return null;
    }
    return instant.getEpochSecond() * 1e3 + instant.getNano() / 1e6;
  }
}
