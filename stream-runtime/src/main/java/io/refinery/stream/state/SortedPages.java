package io.refinery.stream.state;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.SortedState.Entry;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.OrderKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The sorted entries of one operator. Neighbours share an entry of the store, which costs more than
 * a row does. A page lies under the key of its last entry, so a search needs only to go forwards.
 * Entries past a key's last page make new pages, and so a row that is only added is written once.
 *
 * <p>The pages that a transaction uses are open on the heap. A call changes them in place, and
 * unless it is kept, that is undone before the next call or a save.
 */
final class SortedPages {
  private static final int OPEN_BYTES = 8 * 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 100;
  private static final int PAGE_OVERHEAD = 150;

  private final StateCache cache;
  private final byte[] step;

  /** The first of each key's, which leads to those of its other names. */
  private final Map<Bytes, Pages> open = new HashMap<>();

  private final List<Undo> unkept = new ArrayList<>();
  private long openBytes;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Undo(Pages pages, byte[] key, @Nullable Entry before) {}

  SortedPages(StateCache cache, byte[] step) {
    this.cache = cache;
    this.step = step;
  }

  /** Begins a call. What {@link #of} gave earlier ones is of no more use. */
  void begin() {
    undo();
    if (openBytes > OPEN_BYTES) {
      closePages();
    }
  }

  /** The key's entries under a name. Given any others of the key, it finds them sooner. */
  Pages of(byte[] key, String name, @Nullable Pages others) {
    Pages first = others == null ? open.get(new Bytes(key)) : others.first;
    for (Pages each = first; each != null; each = each.next) {
      if (each.name == name.hashCode()) {
        return each;
      }
    }
    Pages pages = new Pages(key, name.hashCode(), first);
    if (first == null) {
      open.put(new Bytes(key), pages);
    }
    openBytes += 2 * PAGE_OVERHEAD + 2L * key.length;
    return pages;
  }

  void keep() {
    unkept.clear();
  }

  void save() {
    undo();
    closePages();
    cache.save();
  }

  /** What is unsaved is lost. */
  void close() {
    unkept.clear();
    open.clear();
    openBytes = 0;
    cache.close();
  }

  private void undo() {
    while (!unkept.isEmpty()) {
      Undo last = unkept.remove(unkept.size() - 1);
      last.pages.set(last.key, last.before);
    }
  }

  private void closePages() {
    ByteSink buffer = new ByteSink(0);
    for (Pages first : open.values()) {
      for (Pages each = first; each != null; each = each.next) {
        each.write(buffer);
      }
    }
    open.clear();
    openBytes = 0;
  }

  private static long bytesOf(@Nullable Entry entry) {
    return entry == null ? 0 : (long) ENTRY_OVERHEAD + entry.key().length + entry.value().length;
  }

  /** The entries of one key under one name. */
  final class Pages {
    private final int name;
    private final Pages first;
    private @Nullable Pages next;
    private final byte[] prefix;
    private final NavigableMap<byte[], SortedPage> earlier = new TreeMap<>(Arrays::compareUnsigned);
    private final SortedPage newest = new SortedPage(null, false);

    /**
     * A hash of the key comes first. RocksDB's search walks over deleted entries up to the next
     * live one, and keys that rise, such as ids, would leave all deleted ones in one long run.
     */
    private Pages(byte[] key, int name, @Nullable Pages first) {
      this.name = name;
      this.first = first == null ? this : first;
      if (first != null) {
        next = first.next;
        first.next = this;
      }
      CRC32C hash = new CRC32C();
      hash.update(key);
      prefix =
          new ByteSink(step.length + key.length + 2 * Long.BYTES)
              .put(step)
              .put(OrderKey.of(hash.getValue() << Integer.SIZE | key.length))
              .put(key)
              .put(OrderKey.of(name))
              .toArray();
    }

    byte @Nullable [] get(byte[] key) {
      Entry entry = pageOf(key).get(key);
      return entry == null ? null : entry.value();
    }

    void put(byte[] key, byte @Nullable [] value) {
      unkept.add(new Undo(this, key, set(key, value == null ? null : new Entry(key, value))));
    }

    List<Entry> range(byte[] from, byte @Nullable [] before, int most) {
      List<Entry> found = new ArrayList<>();
      byte[] at = from;
      while (at != null
          && found.size() < most
          && (before == null || Arrays.compareUnsigned(at, before) < 0)) {
        SortedPage page = pageOf(at);
        page.collect(at, before, most, found);
        at = page.last == null ? null : SortedPage.after(page.last);
      }
      return found;
    }

    private @Nullable Entry set(byte[] key, @Nullable Entry entry) {
      SortedPage page = pageOf(key);
      Entry before = page.set(key, entry);
      openBytes += bytesOf(entry) - bytesOf(before);
      SortedPage lower = page.split();
      if (lower != null) {
        earlier.put(requireNonNull(lower.last), lower);
      } else if (page.last != null && page.size() == 0) {
        // The next page takes its keys over, so that no search passes it again.
        earlier.remove(page.last);
        forget(page);
      }
      return before;
    }

    private SortedPage pageOf(byte[] key) {
      if (newest.reachesBackTo(key)) {
        return newest;
      }
      Map.Entry<byte[], SortedPage> ceiling = earlier.ceilingEntry(key);
      SortedPage page = ceiling == null ? newest : ceiling.getValue();
      return page.reachesBackTo(key) ? page : search(key, page);
    }

    /** The key belongs to the next of the open pages, unless one is stored in between. */
    private SortedPage search(byte[] key, SortedPage nextOpen) {
      byte[] end =
          nextOpen.last == null ? OperatorStore.successor(prefix) : prefixed(nextOpen.last);
      KeyValue stored = cache.first(prefixed(key), end);
      SortedPage page = stored == null ? nextOpen : load(stored);
      page.from = key;
      return page;
    }

    private SortedPage load(KeyValue stored) {
      byte[] last = Arrays.copyOfRange(stored.key(), prefix.length, stored.key().length);
      SortedPage page = SortedPage.read(last, stored.value());
      openBytes +=
          PAGE_OVERHEAD + (long) ENTRY_OVERHEAD * page.size() + last.length + stored.value().length;
      earlier.put(last, page);
      return page;
    }

    private void write(ByteSink buffer) {
      earlier.values().forEach(page -> write(page, buffer));
      write(newest, buffer);
    }

    private void write(SortedPage page, ByteSink buffer) {
      if (page.isChanged()) {
        if (page.last != null && page.get(page.last) == null) {
          forget(page);
        }
        page.write(buffer, (last, bytes) -> cache.put(prefixed(last), bytes));
      }
    }

    private void forget(SortedPage page) {
      if (page.isStored) {
        cache.put(prefixed(requireNonNull(page.last)), null);
      }
    }

    private byte[] prefixed(byte[] key) {
      byte[] whole = Arrays.copyOf(prefix, prefix.length + key.length);
      System.arraycopy(key, 0, whole, prefix.length, key.length);
      return whole;
    }
  }
}
