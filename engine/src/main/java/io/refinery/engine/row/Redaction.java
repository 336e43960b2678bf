package io.refinery.engine.row;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What privacy steps have put in place of a record's key and headers.
 *
 * @param key null where the key stays as it came
 * @param headers texts, by their places among the record's headers
 * @param headerNames names, by the same places
 */
public record Redaction(
    @Nullable Object key, Map<Integer, String> headers, Map<Integer, String> headerNames) {
  public static final Redaction NONE = new Redaction(null, Map.of(), Map.of());

  public boolean isEmpty() {
    return key == null && headers.isEmpty() && headerNames.isEmpty();
  }

  /** This one, and then a later step's. */
  public Redaction and(Redaction later) {
    Map<Integer, String> all = new LinkedHashMap<>(headers);
    all.putAll(later.headers);
    Map<Integer, String> names = new LinkedHashMap<>(headerNames);
    names.putAll(later.headerNames);
    return new Redaction(later.key == null ? key : later.key, all, names);
  }

  /** The origin as the steps and targets below see it. */
  public Origin over(Origin origin) {
    return isEmpty() ? origin : new Redacted(origin, origin.redaction().and(this));
  }

  /** As a value that {@link RowCodec} can write. */
  Object toValue() {
    return headerNames.isEmpty()
        ? Arrays.asList(key, toObject(headers))
        : Arrays.asList(key, toObject(headers), toObject(headerNames));
  }

  static Redaction ofValue(List<?> value) {
    return new Redaction(
        value.get(0), byPlace(value.get(1)), value.size() > 2 ? byPlace(value.get(2)) : Map.of());
  }

  private static Map<String, String> toObject(Map<Integer, String> texts) {
    Map<String, String> object = new LinkedHashMap<>();
    texts.forEach((place, text) -> object.put(place.toString(), text));
    return object;
  }

  private static Map<Integer, String> byPlace(Object object) {
    Map<Integer, String> texts = new LinkedHashMap<>();
    ((Map<?, ?>) object)
        .forEach((place, text) -> texts.put(Integer.valueOf((String) place), (String) text));
    return texts;
  }

  private record Redacted(Origin base, Redaction redaction) implements Origin {
    @Override
    public long row() {
      return base.row();
    }

    @Override
    public int source() {
      return base.source();
    }

    @Override
    public @Nullable Object key() {
      return redaction.key == null ? base.key() : redaction.key;
    }

    @Override
    public @Nullable Object decodedKey() {
      return redaction.key == null ? base.decodedKey() : redaction.key;
    }

    @Override
    public @Nullable Position position() {
      return base.position();
    }

    @Override
    public @Nullable Instant time() {
      return base.time();
    }

    @Override
    public @Nullable String header(String name) {
      List<HeaderText> all = headerTexts();
      for (int place = all.size() - 1; place >= 0; place--) {
        if (all.get(place).name().equals(name)) {
          return redaction.headers.containsKey(place) || redaction.headerNames.containsKey(place)
              ? all.get(place).text()
              : base.header(name);
        }
      }
      return null;
    }

    @Override
    public List<HeaderText> headerTexts() {
      List<HeaderText> all = new ArrayList<>(base.headerTexts());
      redaction.headers.forEach(
          (place, text) -> all.set(place, new HeaderText(all.get(place).name(), text)));
      redaction.headerNames.forEach(
          (place, name) -> all.set(place, new HeaderText(name, all.get(place).text())));
      return all;
    }

    @Override
    public boolean isRecord() {
      return base.isRecord();
    }

    @Override
    public Map<String, @Nullable Object> constants() {
      return base.constants();
    }
  }
}
