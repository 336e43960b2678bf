package io.refinery.contracts.declaration;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads single values: text, booleans, numbers, enums, durations and zones. */
public final class Scalars {
  private static final Pattern DURATION_PART = Pattern.compile("\\G([0-9]{1,7}) ?(ms|s|m|h|d|w) ?");

  private Scalars() {}

  /** The node as a single value, or a {@link Refusal}. */
  public static Scalar scalar(Node node) {
    if (node instanceof Scalar scalar) {
      return scalar;
    }
    throw new Refusal(
        node.span(), "a single value is needed here", "quote text that holds : [ or {");
  }

  static Object read(Node node, Class<?> type) {
    Scalar scalar = scalar(node);
    if (type == Scalar.class) {
      return scalar;
    } else if (type == String.class) {
      return scalar.text();
    } else if (type == boolean.class || type == Boolean.class) {
      return bool(scalar);
    } else if (type == int.class || type == Integer.class) {
      return (int) whole(scalar, Integer.MAX_VALUE);
    } else if (type == long.class || type == Long.class) {
      return whole(scalar, Long.MAX_VALUE);
    } else if (type == BigDecimal.class) {
      return decimal(scalar);
    } else if (type == Duration.class) {
      return duration(scalar);
    } else if (type == ZoneId.class) {
      return zone(scalar);
    } else if (type.isEnum()) {
      return choice(scalar, type.getEnumConstants());
    }
    throw new IllegalStateException("no parameter can have the type " + type.getName());
  }

  private static boolean bool(Scalar scalar) {
    if (scalar.value() instanceof Boolean value) {
      return value;
    }
    throw unfit(scalar, "true or false", "write true or false, without quotes");
  }

  private static long whole(Scalar scalar, long most) {
    if (scalar.value() instanceof Long value && value >= -most && value <= most) {
      return value;
    }
    throw unfit(scalar, "a whole number", "write up to " + most + " in digits, without quotes");
  }

  private static BigDecimal decimal(Scalar scalar) {
    if (scalar.value() instanceof Number) {
      return new BigDecimal(scalar.text());
    }
    throw unfit(scalar, "a number", "write it like 12.5, without quotes");
  }

  public static Duration duration(Scalar scalar) {
    Matcher part = DURATION_PART.matcher(scalar.text());
    Duration total = Duration.ZERO;
    int end = 0;
    while (end < 64 && part.find()) {
      total = total.plus(unit(part.group(2)).multipliedBy(Long.parseLong(part.group(1))));
      end = part.end();
    }
    if (end == 0 || end < scalar.text().length()) {
      throw unfit(scalar, "a duration", "write it like 500ms, 30s, 5m, 1h30m, 7d or 2w");
    }
    return total;
  }

  private static Duration unit(String symbol) {
    return switch (symbol) {
      case "ms" -> Duration.ofMillis(1);
      case "s" -> Duration.ofSeconds(1);
      case "m" -> Duration.ofMinutes(1);
      case "h" -> Duration.ofHours(1);
      case "d" -> Duration.ofDays(1);
      default -> Duration.ofDays(7);
    };
  }

  private static ZoneId zone(Scalar scalar) {
    try {
      return ZoneId.of(scalar.text());
    } catch (DateTimeException e) {
      String nearest = Spelling.nearest(scalar.text(), ZoneId.getAvailableZoneIds());
      String fix =
          nearest == null
              ? "write it like Europe/Berlin, UTC or +05:30"
              : "did you mean \"" + nearest + "\"?";
      throw unfit(scalar, "a time zone", fix);
    }
  }

  private static Object choice(Scalar scalar, Object[] choices) {
    List<String> words = Arrays.stream(choices).map(c -> Parameter.word((Enum<?>) c)).toList();
    int index = words.indexOf(scalar.text().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new Refusal(
          scalar.span(),
          "\"" + scalar.text() + "\" is not one of the choices",
          Spelling.suggest(scalar.text(), words));
    }
    return choices[index];
  }

  private static Refusal unfit(Scalar scalar, String wanted, String fix) {
    return new Refusal(scalar.span(), "\"" + scalar.text() + "\" is not " + wanted, fix);
  }
}
