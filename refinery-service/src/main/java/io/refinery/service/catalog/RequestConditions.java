package io.refinery.service.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.Keys;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The conditions under which the current thread's caller wants a change: only once, and only to the
 * version that it has seen. They go with each request to the controller, which enforces them.
 */
public final class RequestConditions {
  public static final String KEY_HEADER = "refinery.idempotency-key";
  public static final String BASE_HEADER = "refinery.if-match";

  private static final ThreadLocal<RequestConditions> CURRENT = new ThreadLocal<>();

  private final @Nullable String key;
  private final Map<String, BaseVersion> bases;
  private final Map<String, Integer> asked = new HashMap<>();

  /** The bases go by the names of the things. */
  public RequestConditions(@Nullable String key, Map<String, BaseVersion> bases) {
    this.key = key;
    this.bases = bases;
  }

  public void begin() {
    CURRENT.set(this);
  }

  public static void end() {
    CURRENT.remove();
  }

  /** Does some work under these conditions, in place of the caller's. */
  public <T> T during(Supplier<T> work) {
    RequestConditions outer = CURRENT.get();
    begin();
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  static void stamp(String name, String action, Headers headers) {
    RequestConditions conditions = CURRENT.get();
    if (conditions == null) {
      return;
    }
    BaseVersion base = conditions.bases.get(name);
    if (base != null) {
      headers.add(BASE_HEADER, base.text().getBytes(UTF_8));
    }
    if (conditions.key != null) {
      // One call may make several changes, and each is to be made once.
      String change = action + " " + name;
      int count = conditions.asked.merge(change, 1, Integer::sum);
      byte[] parts =
          String.join("\n", conditions.key, change, String.valueOf(count)).getBytes(UTF_8);
      headers.add(KEY_HEADER, Base64.getUrlEncoder().encode(Keys.sha256().digest(parts)));
    }
  }
}
