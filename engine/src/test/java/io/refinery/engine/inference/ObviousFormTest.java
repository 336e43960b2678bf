package io.refinery.engine.inference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ObviousFormTest {
  private static final List<String> SEEDS =
      List.of(
          "0",
          "12",
          "123456789012345678",
          "1.5",
          "0,25",
          "2.644",
          "-7",
          "-0",
          "-0.125",
          "-12,500",
          "−7",
          ".5",
          "1e5",
          "1 492,14",
          "2026-01-31",
          "2024-02-29",
          "2026-11-30T23:59:59Z",
          "2026-01-01T00:00:00.123456789Z",
          "09:30:00",
          "31-01-2026",
          "May 1, 2026",
          "Feb 1 2026",
          "#N/A",
          "NaN",
          " 12 ",
          " Étoile 8",
          "  true",
          " NA",
          "-12 345 678,9",
          "NULL  ",
          "\u00A07",
          "true",
          "FALSE",
          "falſe",
          "NA",
          "n/a",
          "null",
          "\\N",
          "Düne",
          "No",
          "nan",
          "N/A ",
          " Northway 1 ",
          "North 1 2026",
          "NULL\u00A0",
          "fine",
          "Part 08117");
  private static final String LETTERS = "0123456789012345.,-:TZ eEtfné−";

  @Test
  void neverDisagreesWithTheCloserLook() {
    Random random = new Random(5);
    Set<Form> told = EnumSet.noneOf(Form.class);
    for (int round = 0; round < 200_000; round++) {
      StringBuilder text = new StringBuilder(SEEDS.get(random.nextInt(SEEDS.size())));
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length() + 1);
        String letter = String.valueOf(LETTERS.charAt(random.nextInt(LETTERS.length())));
        text.replace(at, at + random.nextInt(2), random.nextInt(4) == 0 ? "" : letter);
      }
      byte[] padded = ("1," + text + "1").getBytes(UTF_8);
      Form obvious = text.isEmpty() ? null : ObviousForm.of(padded, 2, padded.length - 1);
      if (obvious != null) {
        assertThat(obvious).as("%s", text).isEqualTo(Form.of(text.toString()));
        told.add(obvious);
      }
    }
    assertThat(told)
        .contains(
            Form.TEXT,
            Form.MARKER,
            Form.BOOLEAN,
            Form.INTEGER,
            Form.POINT_DECIMAL,
            Form.POINT_OR_GROUP,
            Form.DATE,
            Form.TIMESTAMP);
  }
}
