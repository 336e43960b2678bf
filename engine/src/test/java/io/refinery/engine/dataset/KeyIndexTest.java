package io.refinery.engine.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyIndexTest {
  /** Ends of the ranges of letters, and the Kelvin sign, which folds to a "k". */
  private static final String LETTERS = "@AZ[`az{kK\u212Aé -";

  private final Random random = new Random(8);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsTextOfAnyLengthAsASetWould(boolean ignoreCase) {
    KeyRule rule = new KeyRule(ignoreCase, false);
    List<String> held = Stream.generate(this::text).limit(5_000).toList();
    Set<String> normal = held.stream().map(rule::normal).collect(Collectors.toSet());
    Shape shape = Shape.of(List.of("key"));
    Dataset dataset =
        new Dataset(
            RowSchema.UNKNOWN,
            action ->
                held.forEach(
                    key -> action.accept(Row.of(shape, List.of(key), new Origin.Numbered(1)))));
    KeyIndex index = dataset.index("key", ignoreCase);

    for (int round = 0; round < 20_000; round++) {
      String key = text();
      boolean wanted = normal.contains(rule.normal(key));
      assertThat(index.contains(key, key)).as(key).isEqualTo(wanted);
      assertThat(index.rows(List.of(new Cell(key, key)), 1).length > 0).as(key).isEqualTo(wanted);
    }
  }

  private String text() {
    return "x".repeat(random.nextInt(70)) + letter() + letter();
  }

  private char letter() {
    return LETTERS.charAt(random.nextInt(LETTERS.length()));
  }
}
