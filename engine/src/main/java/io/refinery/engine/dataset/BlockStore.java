package io.refinery.engine.dataset;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Blocks of bytes in pages, each found by its address. Once it is filled, threads may share it. */
final class BlockStore {
  private static final int FIRST_PAGE = 4 << 10;
  private static final int LARGEST_PAGE = 32 << 20;

  private final Pages source;
  private final List<ByteBuffer> pages = new ArrayList<>();
  private int count;

  BlockStore(Pages source) {
    this.source = source;
  }

  void add(ByteSink block) {
    ByteBuffer page = pages.isEmpty() ? null : pages.get(pages.size() - 1);
    int needed = Integer.BYTES + block.size();
    if (page == null || page.remaining() < needed) {
      int size = page == null ? FIRST_PAGE : Math.min(LARGEST_PAGE, page.capacity() * 2);
      page = source.allocate(Math.max(size, needed));
      pages.add(page);
    }
    page.putInt(block.size()).put(block.array(), 0, block.size());
    count++;
  }

  int count() {
    return count;
  }

  /** Gives each block's address, which is never 0, in the order of adding. */
  void forEach(LongConsumer action) {
    for (int number = 0; number < pages.size(); number++) {
      ByteBuffer page = pages.get(number);
      for (int at = 0; at < page.position(); at += Integer.BYTES + page.getInt(at)) {
        action.accept((long) number << Integer.SIZE | (at + Integer.BYTES));
      }
    }
  }

  /** The page of a block, which starts at {@link #offset} in it. */
  ByteBuffer page(long address) {
    return pages.get((int) (address >>> Integer.SIZE));
  }

  static int offset(long address) {
    return (int) address;
  }

  ByteSource read(long address) {
    ByteBuffer page = page(address);
    byte[] block = new byte[page.getInt(offset(address) - Integer.BYTES)];
    page.get(offset(address), block);
    return new ByteSource(block);
  }
}
