package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded values for property tests. */
public final class RandomValues {
  private static final String[] PIECES = {
    "a", "Z", " ", "\"", "\\", "\n", "\t", "\0", "é", "東", "😀", "/", "{", ",", "0"
  };

  private final Random random;

  public RandomValues(long seed) {
    random = new Random(seed);
  }

  public String text() {
    return random
        .ints(random.nextInt(6), 0, PIECES.length)
        .mapToObj(i -> PIECES[i])
        .collect(Collectors.joining());
  }

  /** A value that JSON has a type for. */
  public Object json(int depth) {
    return switch (random.nextInt(depth == 0 ? 5 : 7)) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> random.nextLong() >> random.nextInt(64);
      case 3 ->
          new BigDecimal(
              new BigInteger(90, random).subtract(BigInteger.TEN), 1 + random.nextInt(30));
      case 4 -> text();
      case 5 -> Stream.generate(() -> json(depth - 1)).limit(random.nextInt(4)).toList();
      default -> object(depth);
    };
  }

  public Map<String, Object> object(int depth) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int left = random.nextInt(5); left > 0; left--) {
      object.put(text(), json(depth - 1));
    }
    return object;
  }

  public Object any() {
    return switch (random.nextInt(8)) {
      case 0 -> random.nextGaussian();
      case 1 -> LocalDate.ofEpochDay(random.nextInt(40_000) - 20_000);
      case 2 -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L));
      case 3 -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
      case 4 -> new Bytes(text().getBytes(UTF_8));
      case 5 -> text() + "\uD83D";
      default -> json(2);
    };
  }
}
