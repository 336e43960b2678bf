package io.refinery.connectors;

import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A source or target cannot be used as it is. The message says where, what and what to do. */
public final class DataRefusal extends RuntimeException {
  /** One of the ways in which a file could be read, and the source's options that choose it. */
  public record Choice(String reading, Map<String, Object> options) {
    @Override
    public String toString() {
      return options.entrySet().stream()
          .map(option -> option.getKey() + ": " + Json.write(option.getValue()))
          .collect(Collectors.joining(", ", "If " + reading + ", set ", ""));
    }
  }

  private final transient List<Choice> choices;

  public DataRefusal(String message) {
    this(message, List.of());
  }

  public DataRefusal(String message, List<Choice> choices) {
    super(message, null, false, false);
    this.choices = choices;
  }

  /** The readings between which the file leaves a doubt, if that is why it was refused. */
  public List<Choice> choices() {
    return choices;
  }
}
