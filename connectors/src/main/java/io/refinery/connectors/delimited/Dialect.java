package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What stands between cells, and around those that hold it. */
final class Dialect {
  /** A quote that no byte equals. */
  static final int NO_QUOTE = 256;

  private final String delimiter;
  private final byte[] bytes;
  private final int quote;

  Dialect(String delimiter, int quote) {
    this.delimiter = delimiter;
    this.quote = quote;
    bytes = delimiter.getBytes(UTF_8);
  }

  String delimiter() {
    return delimiter;
  }

  byte[] delimiterBytes() {
    return bytes;
  }

  int quote() {
    return quote;
  }
}
