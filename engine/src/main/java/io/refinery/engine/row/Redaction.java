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
 */
public record Redaction(@Nullable Object key, Map<Integer, String> headers) {
  public static final Redaction NONE = new Redaction(null, Map.of());

  public boolean isEmpty() {
    return key == null && headers.isEmpty();
  }

  /** This one, and then a later step's. */
  public Redaction and(Redaction later) {
    Map<Integer, String> all = new LinkedHashMap<>(headers);
    all.putAll(later.headers);
    return new Redaction(later.key == null ? key : later.key, all);
  }

  /** The origin as the steps and targets below see it. */
  public Origin over(Origin origin) {
    return isEmpty() ? origin : new Redacted(origin, origin.redaction().and(this));
  }

  /** As a value that {@link RowCodec} can write. */
  Object toValue() {
    Map<String, String> byPlace = new LinkedHashMap<>();
    headers.forEach((place, text) -> byPlace.put(place.toString(), text));
    return Arrays.asList(key, byPlace);
  }

  static Redaction ofValue(List<?> value) {
    Map<Integer, String> headers = new LinkedHashMap<>();
    ((Map<?, ?>) value.get(1))
        .forEach((place, text) -> headers.put(Integer.valueOf((String) place), (String) text));
    return new Redaction(value.get(0), headers);
  }

  private record Redacted(Origin base, Redaction redaction) implements Origin {
    @Override
    public long row() {
      return base.row();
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
    public @Nullable Instant time() {
      return base.time();
    }

    @Override
    public @Nullable String header(String name) {
      List<HeaderText> all = headerTexts();
      for (int place = all.size() - 1; place >= 0; place--) {
        if (all.get(place).name().equals(name)) {
          return redaction.headers.containsKey(place) ? all.get(place).text() : base.header(name);
        }
      }
      return null;
    }

    @Override
    public List<HeaderText> headerTexts() {
      List<HeaderText> all = new ArrayList<>(base.headerTexts());
      redaction.headers.forEach(
          (place, text) -> all.set(place, new HeaderText(all.get(place).name(), text)));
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
