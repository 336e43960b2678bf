package io.refinery.connectors.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTextTest {
  private static String awkward(Random random) {
    return random
        .ints(random.nextInt(6), 0, 12)
        .mapToObj(
            i -> List.of("a", "NULL", " ", ".", ",", "\"", "`", "'", "\\", "{", "}", "é").get(i))
        .collect(joining());
  }

  @Test
  void anyNameIsReadBackAsItIsWritten() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      TableName name = new TableName("s" + awkward(random), awkward(random) + "t");
      assertThat(TableName.parts(name.toString())).containsExactly(name.schema(), name.name());
    }
  }

  @Test
  void anyArrayIsReadBackAsItIsWritten() {
    Random random = new Random(2);
    for (int i = 0; i < 2_000; i++) {
      List<?> array =
          List.of(Arrays.asList(awkward(random), null), List.of(awkward(random), awkward(random)));
      assertThat(ArrayText.read(ArrayText.write(array), item -> item)).isEqualTo(array);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT b, c FROM a WHERE d IN (e, f) ORDER BY g, h                     | a
          select * from s.`a b` x, b join (c, d) on (x.e, f) = (1, 2), g         | s.a b,b,c,d,g
          SELECT 'from x', (SELECT 1 FROM a), y /* from z */ FROM (SELECT p, q FROM b) r, c | a,b,c
          SELECT 1 FROM a UNION SELECT x, y FROM /*!50000 b */                   | a,b
          """)
  void findsTheTablesOfAQueryAndNotItsColumns(String query, String tables) {
    assertThat(NamedTables.in(query).stream().map(parts -> String.join(".", parts)))
        .containsExactlyInAnyOrder(tables.split(",", -1));
  }

  @Test
  void dropsOnlyTheSemicolonThatEndsAQuery() {
    assertThat(Database.bare("SELECT 1 ;\n-- done\n")).isEqualTo("SELECT 1");
    assertThat(Database.bare("SELECT ';-- a'")).isEqualTo("SELECT ';-- a'");
  }
}
