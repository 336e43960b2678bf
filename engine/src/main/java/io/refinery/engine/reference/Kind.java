package io.refinery.engine.reference;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Node;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a user writes for a parameter that is neither a list, a choice nor self-reading. */
enum Kind {
  ANYTHING,
  MAPPING,
  DECLARED,
  BOOLEAN,
  WHOLE_NUMBER,
  NUMBER,
  DURATION,
  TIME_ZONE,
  TEXT;

  private static final Map<Class<?>, Kind> BY_CLASS =
      Map.ofEntries(
          Map.entry(Node.class, ANYTHING),
          Map.entry(Node.Mapping.class, MAPPING),
          Map.entry(Node.Scalar.class, TEXT),
          Map.entry(String.class, TEXT),
          Map.entry(boolean.class, BOOLEAN),
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(int.class, WHOLE_NUMBER),
          Map.entry(Integer.class, WHOLE_NUMBER),
          Map.entry(long.class, WHOLE_NUMBER),
          Map.entry(Long.class, WHOLE_NUMBER),
          Map.entry(BigDecimal.class, NUMBER),
          Map.entry(Duration.class, DURATION),
          Map.entry(ZoneId.class, TIME_ZONE));

  static Kind of(Class<?> type) {
    return BY_CLASS.getOrDefault(type, DECLARED);
  }

  static List<String> choices(Class<?> enumeration) {
    return Stream.of(enumeration.getEnumConstants())
        .map(choice -> Parameter.word((Enum<?>) choice))
        .toList();
  }
}
