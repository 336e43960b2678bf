package io.refinery.engine.workspace;

/** Any number of entries, read back by key in unsigned byte order. Equal keys keep their order. */
public interface Sorter extends AutoCloseable {
  /** Takes over both arrays. No entry may be added once reading has begun. */
  void add(byte[] key, byte[] value);

  /** Starts at the first entry. Several cursors may be in use at once. */
  Cursor read();

  /** Gives back the memory and disk space. */
  @Override
  void close();
}
