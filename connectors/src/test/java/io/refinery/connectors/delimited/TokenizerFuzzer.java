package io.refinery.connectors.delimited;

import io.refinery.connectors.file.ByteWindow;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The tokenizer in several dialects. Its short cut must agree with its long way, and both end. */
public final class TokenizerFuzzer {
  private static final List<Dialect> DIALECTS =
      List.of(
          new Dialect(",", '"'),
          new Dialect("\t", '"'),
          new Dialect(";", '\'', true, false),
          new Dialect(",", '"', false, true),
          new Dialect(" ", '"', true, false),
          new Dialect("¦|", '"'),
          new Dialect("|", Dialect.NO_QUOTE));

  private TokenizerFuzzer() {}

  public static void fuzzerTestOneInput(byte[] text) {
    for (Dialect dialect : DIALECTS) {
      Tokenizer quick = new Tokenizer(new ByteWindow(text), dialect);
      Tokenizer thorough = new Tokenizer(new ByteWindow(text), dialect);
      for (long position = 0; position < text.length; position = thorough.position()) {
        List<Object> wanted = describe(thorough.nextOfAnyKind(), thorough);
        List<Object> found = describe(quick.next(), quick);
        if (!found.equals(wanted) || thorough.position() <= position) {
          throw new AssertionError(
              "at " + position + ", found " + found + " in place of " + wanted);
        }
      }
    }
  }

  private static List<Object> describe(Cells cells, Tokenizer after) {
    return Arrays.asList(
        cells.fault(),
        cells.fault() == null
            ? IntStream.range(0, cells.size()).mapToObj(cells::text).toList()
            : null,
        cells.isBlank(),
        cells.hasQuoted(),
        after.line(),
        after.position());
  }
}
