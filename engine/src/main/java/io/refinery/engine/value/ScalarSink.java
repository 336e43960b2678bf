package io.refinery.engine.value;

/** Takes an everyday value in its parts, so that no object is made for it. */
public interface ScalarSink {
  /** The bytes are valid UTF-8, and are only lent. */
  void text(byte[] utf8, int from, int to);

  void integer(long value);

  /** It has at most 18 digits, and a scale from 0 to 18. */
  void decimal(long unscaled, int scale);

  void bool(boolean value);

  void date(long epochDay);

  void timestamp(long epochSecond, int nanos);
}
