package io.refinery.contracts.flow;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One item of a table's {@code partition_by}: a column, or one of Iceberg's transforms of it.
 *
 * @param width the number of buckets, or what is kept by truncating; otherwise 0
 */
public record PartitionTerm(Transform transform, int width, String column) {
  private static final Pattern BY_TIME =
      Pattern.compile("(?i)(identity|year|month|day|hour)s?\\(\\s*(\\S.*?)\\s*\\)");
  private static final Pattern BY_WIDTH =
      Pattern.compile("(?i)(bucket|truncate)\\(\\s*([1-9]\\d{0,8})\\s*,\\s*(\\S.*?)\\s*\\)");

  public enum Transform {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE
  }

  /** Text that spells no transform is a column's name. */
  public static PartitionTerm parse(String text) {
    Matcher byTime = BY_TIME.matcher(text);
    Matcher byWidth = BY_WIDTH.matcher(text);
    if (byTime.matches()) {
      return new PartitionTerm(transform(byTime), 0, byTime.group(2));
    }
    return byWidth.matches()
        ? new PartitionTerm(
            transform(byWidth), Integer.parseInt(byWidth.group(2)), byWidth.group(3))
        : new PartitionTerm(Transform.IDENTITY, 0, text);
  }

  private static Transform transform(Matcher matched) {
    return Transform.valueOf(matched.group(1).toUpperCase(Locale.ROOT));
  }

  /** As a flow writes it. */
  @Override
  public String toString() {
    return transform == Transform.IDENTITY
        ? column
        : "%s(%s%s)"
            .formatted(
                transform.name().toLowerCase(Locale.ROOT), width == 0 ? "" : width + ", ", column);
  }
}
