package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.file.ByteWindow;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainLinesTest {
  private static final List<String> CELLS =
      List.of(
          "", "a", "-#!", " 12 ", "Möwe", "日本😀", "\"x,y;\tz\"", "\"\"", "a long cell ".repeat(7));
  private static final List<String> ODDITIES =
      List.of("\"", "\"a\"\"b\"", "\"a\nb\"", "\"a\"b", "a\"b", "\r", "\u0001");

  private final Random random = new Random(11);

  @ParameterizedTest
  @ValueSource(strings = {",", ";", "\t"})
  void cutsARecordAsTheTokenizerDoesOrLeavesItAlone(String delimiter) {
    Dialect dialect = new Dialect(delimiter, '"');
    int taken = 0;
    for (int round = 0; round < 300; round++) {
      byte[] text = text(delimiter);
      Tokenizer quick = new Tokenizer(new ByteWindow(text), dialect);
      Tokenizer thorough = new Tokenizer(new ByteWindow(text), dialect);
      for (Cells wanted; (wanted = thorough.nextOfAnyKind()) != null; ) {
        Cells found = quick.next();
        assertThat(found.bytes()).isEqualTo(wanted.bytes());
        assertThat(found.fault()).isEqualTo(wanted.fault());
        assertThat(texts(found)).isEqualTo(texts(wanted));
        assertThat(List.of(quick.line(), quick.position()))
            .containsExactly(thorough.line(), thorough.position());
        taken += found.isBare(0, delimiter.charAt(0)) ? 1 : 0;
      }
      assertThat(quick.next()).isNull();
    }
    assertThat(taken).isGreaterThan(1_000);
  }

  private byte[] text(String delimiter) {
    StringBuilder text = new StringBuilder();
    for (int line = 0; line < 20; line++) {
      for (int left = random.nextInt(random.nextInt(8) == 0 ? 40 : 6); left >= 0; left--) {
        List<String> from = random.nextInt(30) == 0 ? ODDITIES : CELLS;
        text.append(from.get(random.nextInt(from.size()))).append(left > 0 ? delimiter : "");
      }
      text.append(random.nextBoolean() ? "\n" : "\r\n");
    }
    byte[] bytes = text.toString().getBytes(UTF_8);
    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    return bytes;
  }

  private static List<String> texts(Cells cells) {
    return IntStream.range(0, cells.size()).mapToObj(cells::text).toList();
  }
}
