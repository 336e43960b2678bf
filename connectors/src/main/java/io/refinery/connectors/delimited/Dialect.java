package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What stands between cells, and around those that hold it. */
final class Dialect {
  /** A quote that no byte equals. */
  static final int NO_QUOTE = 256;

  private final String delimiter;
  private final byte[] bytes;
  private final int quote;
  private final boolean escapes;
  private final boolean spaced;

  Dialect(String delimiter, int quote) {
    this(delimiter, quote, false, false);
  }

  Dialect(String delimiter, int quote, boolean escapes, boolean spaced) {
    this.delimiter = delimiter;
    this.quote = quote;
    this.escapes = escapes;
    this.spaced = spaced;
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

  /** The quote as the option gives it. */
  String quoteText() {
    return quote == NO_QUOTE ? "" : Character.toString(quote);
  }

  /** Whether a backslash in quotes escapes a quote or another backslash. */
  boolean escapes() {
    return escapes;
  }

  /** Whether spaces in front of a cell are layout. */
  boolean spaced() {
    return spaced;
  }
}
