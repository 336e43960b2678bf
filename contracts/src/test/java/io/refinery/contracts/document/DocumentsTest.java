package io.refinery.contracts.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DocumentsTest {
  @Test
  void readsOnlyPlainNumbersAndTrueAndFalseAsSuch() {
    assertThat(
            Documents.parse("[NO, on, 007, +49, 0x1F, 1_000, '1', true, 12, 1.50, null]").value())
        .isEqualTo(
            Arrays.asList(
                "NO",
                "on",
                "007",
                "+49",
                "0x1F",
                "1_000",
                "1",
                true,
                12L,
                new BigDecimal("1.50"),
                null));
  }

  @Test
  void readsJsonIndentedWithTabs() {
    assertThat(Documents.parse("{\n\t\"a\": [\n\t\t\"x\\/y\"\n\t]\n}").value())
        .isEqualTo(Map.of("a", List.of("x/y")));
  }

  @Test
  void decodesByTheByteOrderMarkAndRefusesOtherEncodings() {
    assertThat(Documents.decode("\uFEFFa: é".getBytes(UTF_8))).isEqualTo("a: é");
    assertThat(Documents.decode("a: é".getBytes(UTF_16))).isEqualTo("a: é");
    assertThatThrownBy(() -> Documents.decode("a: é b".getBytes(ISO_8859_1)))
        .hasMessageContaining("UTF-8");
  }

  @Test
  void pointsAtARepeatedKeyAfterWideCharacters() {
    assertThat(refusal("a: 😀\r\nb: {c: 😀, c: 2}\r\n"))
        .isEqualTo(
            """
            f.yaml:2:11: "c" is given twice
              b: {c: 😀, c: 2}
                        ^
              remove one""");
  }

  @Test
  void findsAPartOfAQuotedOrFoldedValue() {
    for (String text :
        List.of(
            "k: \"a == \\\"x\\\" and bad\"",
            "k: >\n  a == 'x'\n  and bad\n",
            "k: 'a == ''x'' and bad'")) {
      Node.Scalar value = (Node.Scalar) Documents.parse(text).nearest("k");
      int at = value.text().indexOf("bad");
      Span span = value.spanOf(at, at + 3);
      assertThat(text.substring(span.start(), span.end())).isEqualTo("bad");
    }
  }

  @Test
  void refusesWhatYamlWouldSilentlyMisread() {
    assertThat(refusal("keep: ! done")).contains("quotes");
    assertThat(refusal("a: 1\n---\nb: 2")).contains("second document");
  }

  @Test
  void refusesDocumentsPastTheLimits() {
    assertThat(refusal("[".repeat(5_000))).contains("limit of 100");
    assertThat(refusal("a: " + "x".repeat(Limits.FLOW_BYTES))).contains("256 KiB");
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThat(refusal(bomb.toString())).contains("aliases");
  }

  @Test
  void answersAnyTextWithAFlowOrALocatedProblem() {
    String flow =
        """
        name: &n orders
        source: {topic: *n, columns: {qty: integer}, start: 2026-01-01, header: 2}
        steps:
          - {op: trim, column: "a\\u00e9"} # note
        targets:
          - topic: |
              out
        """;
    Random random = new Random(1);
    String noise = "{}[]:,-&*!|>'\"\\#%@` \t\n\r?0é😀\0";
    for (int round = 0; round < 3_000; round++) {
      StringBuilder mutated = new StringBuilder(flow);
      for (int edit = random.nextInt(4); edit >= 0; edit--) {
        int at = random.nextInt(mutated.length());
        mutated.replace(
            at, at + random.nextInt(3), "" + noise.charAt(random.nextInt(noise.length())));
      }
      String text = mutated.toString();
      try {
        assertThat(Flow.parse(text).name()).isNotEmpty();
      } catch (Refusal refusal) {
        assertThat(refusal.render("f.yaml", text)).containsPattern("^f.yaml:\\d+:\\d+: ");
      }
    }
  }

  private static String refusal(String text) {
    return catchThrowableOfType(Refusal.class, () -> Documents.parse(text)).render("f.yaml", text);
  }
}
