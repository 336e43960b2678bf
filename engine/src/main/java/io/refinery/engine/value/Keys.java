package io.refinery.engine.value;

import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When values count as the same key: {@code 42}, {@code 42.0} and {@code "42"} do. */
public final class Keys {
  private static final int LONGEST_PLAIN = 32;

  private Keys() {}

  /** Text that is equal for equal keys. */
  public static String canonical(Object value) {
    return value instanceof String || value instanceof Long
        ? value.toString()
        : Values.text(normal(value));
  }

  /**
   * Bytes that are equal exactly when all parts are the same keys. Null equals null. They are at
   * most 33 long, as longer ones give way to their SHA-256. Stored state depends on this form.
   */
  public static byte[] of(List<@Nullable Object> parts, boolean ignoreCase) {
    ByteSink key = new ByteSink(LONGEST_PLAIN);
    for (Object part : parts) {
      String text = part == null ? null : canonical(part);
      ValueCodec.write(text != null && ignoreCase ? Text.fold(text) : text, key);
    }
    if (key.size() > LONGEST_PLAIN) {
      byte[] digest = sha256().digest(key.toArray());
      key.clear();
      // One byte more than any plain key, so that the two kinds never meet.
      key.put(0).put(digest);
    }
    return key.toArray();
  }

  /** The value in the form in which composed and decomposed letters are the same key. */
  public static Object composed(Object value) {
    if (value instanceof String text) {
      return Text.composed(text);
    } else if (value instanceof Number) {
      return value;
    }
    return value instanceof List || value instanceof Map ? Text.composed(canonical(value)) : value;
  }

  private static Object normal(Object value) {
    if (value instanceof BigDecimal exact) {
      return exact.stripTrailingZeros();
    } else if (value instanceof Double real && Double.isFinite(real)) {
      return BigDecimal.valueOf(real).stripTrailingZeros();
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.forEach(item -> items.add(item == null ? null : normal(item)));
      return items;
    } else if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> sorted = new TreeMap<>();
      object.forEach((name, item) -> sorted.put(name, item == null ? null : normal(item)));
      return sorted;
    }
    return value;
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
