package io.refinery.engine.dataset;

import java.nio.ByteBuffer;

/** Where a dataset keeps its rows and indexes. A page is freed once nothing refers to it. */
@FunctionalInterface
public interface Pages {
  Pages HEAP = ByteBuffer::allocate;

  /** A page of zeros. */
  ByteBuffer allocate(int bytes);
}
