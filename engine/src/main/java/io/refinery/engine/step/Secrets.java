package io.refinery.engine.step;

import io.refinery.engine.value.Text;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the secrets that flows name are kept. A flow itself never holds one. */
public interface Secrets {
  /** What a secret's name must match. */
  Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,99}");

  @Nullable String find(String name);

  /**
   * The key under which {@code mask} tells a topic's keys apart. Only what runs a published flow
   * needs one that lasts.
   */
  default String maskingKey() {
    return "only for keys that are shown, and never written";
  }

  /** What to do about a secret that is not there. */
  default String fixForMissing(String name) {
    return "set the environment variable " + variable(name) + " wherever the flow runs";
  }

  static Secrets ofProcess() {
    return in(System.getenv());
  }

  /** The variables called {@code REFINERY_SECRET_<NAME>}. No name leads to any other. */
  static Secrets in(Map<String, String> variables) {
    return name -> NAME.matcher(name).matches() ? variables.get(variable(name)) : null;
  }

  /** The environment variable that holds a secret. */
  static String variable(String name) {
    return "REFINERY_SECRET_" + Text.upper(name).replace('-', '_');
  }
}
