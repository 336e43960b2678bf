package io.refinery.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.ByteSearch;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;

/** Bytes that ought to be UTF-8. */
public final class Utf8 {
  private Utf8() {}

  public static boolean isValid(byte[] bytes) {
    int at = 0;
    while ((at = ByteSearch.skipPlain(bytes, at, bytes.length, 0, 0)) < bytes.length) {
      int length = bytes[at] >= 0 ? 1 : ByteSearch.characterLength(bytes, at);
      if (length == 0) {
        return false;
      }
      at += length;
    }
    return true;
  }

  /** The text, with each byte that is no part of a character written like {@code \xEB}. */
  public static String show(byte[] bytes) {
    String plain = new String(bytes, UTF_8);
    if (plain.indexOf('\uFFFD') < 0) {
      return plain;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer part = CharBuffer.allocate(bytes.length);
    StringBuilder text = new StringBuilder();
    while (decoder.decode(in, part.clear(), true).isError()) {
      text.append(part.flip())
          .append("\\x")
          .append(HexFormat.of().withUpperCase().toHexDigits(in.get()));
    }
    return text.append(part.flip()).toString();
  }
}
