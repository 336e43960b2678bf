package io.refinery.engine.value;

import java.util.Arrays;
import java.util.Base64;

/** A value of type {@code bytes}. As text it is Base64. */
public final class Bytes implements Comparable<Bytes> {
  private final byte[] array;

  /** Takes over the array, which nobody may change afterwards. */
  public Bytes(byte[] array) {
    this.array = array;
  }

  public byte[] array() {
    return array;
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  @Override
  public String toString() {
    return Base64.getEncoder().encodeToString(array);
  }
}
