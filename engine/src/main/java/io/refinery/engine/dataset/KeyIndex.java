package io.refinery.engine.dataset;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.ValueCodec;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a dataset's rows by the values of some of its columns. A number meets any text that spells
 * it, but two texts meet only letter by letter: the codes "1.1" and "1.10" differ. Cells that are
 * spelt alike always meet, whatever inference made of either side.
 */
public final class KeyIndex {
  // An entry: the address of the one before it with the same hash, that hash, its row, its key.
  private static final int EARLIER = 0;
  private static final int HASH = 8;
  private static final int ROW = 16;
  private static final int KEY_LENGTH = 20;
  private static final int KEY = 24;
  private static final int[] NONE = new int[0];

  private final KeyRule rule;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final Shelf entries;
  private final LongBuffer latestByHash;

  KeyIndex(List<String> columns, KeyRule rule, Dataset.Rows rows, Pages pages) {
    this.rule = rule;
    entries = new Shelf(pages);
    List<Slot> slots = columns.stream().map(Slot::new).toList();
    int[] number = {0};
    rows.forEach(row -> add(Cell.ofAll(row, slots), number[0]++));
    int places = Integer.highestOneBit(entries.count() + entries.count() / 3 + 1) * 2;
    latestByHash = pages.allocate(Math.multiplyExact(places, Long.BYTES)).asLongBuffer();
    entries.forEach(this::link);
  }

  public boolean contains(Object value, String text) {
    return rows(List.of(new Cell(value, text)), 1).length > 0;
  }

  /** The numbers of up to this many rows that have the key, in their order. */
  public int[] rows(List<Cell> key, int most) {
    int[] found = find(bytes(key, false), key, most);
    if (found.length < most && isSpeltOtherwise(key)) {
      int[] spelt = find(bytes(key, true), key, most);
      found = IntStream.concat(IntStream.of(found), IntStream.of(spelt)).toArray();
    }
    return found.length < 2 ? found : IntStream.of(found).sorted().distinct().limit(most).toArray();
  }

  private void add(@Nullable List<Cell> key, int row) {
    if (key != null) {
      add(bytes(key, false), key, row);
      if (isSpeltOtherwise(key)) {
        add(bytes(key, true), key, row);
      }
    }
  }

  private void add(ByteSink bytes, List<Cell> key, int row) {
    ByteSink entry = new ByteSink(KEY + bytes.size() + 16);
    entry.put(
        ByteBuffer.allocate(KEY)
            .putLong(0)
            .putLong(hash(bytes))
            .putInt(row)
            .putInt(bytes.size())
            .array());
    entry.put(bytes.array(), 0, bytes.size());
    key.forEach(part -> ValueCodec.write(numericText(part), entry));
    entries.add(entry);
  }

  private void link(long address) {
    int place = placeOf(field(address, HASH));
    entries.page(address).putLong(Shelf.offset(address) + EARLIER, latestByHash.get(place));
    latestByHash.put(place, address);
  }

  private int[] find(ByteSink bytes, List<Cell> key, int most) {
    int[] rows = NONE;
    int count = 0;
    long address = latestByHash.get(placeOf(hash(bytes)));
    for (; address != 0 && count < most; address = field(address, EARLIER)) {
      if (hasKey(address, bytes) && hasTexts(address, bytes.size(), key)) {
        rows = count < rows.length ? rows : Arrays.copyOf(rows, count * 2 + 1);
        rows[count++] = entries.page(address).getInt(Shelf.offset(address) + ROW);
      }
    }
    return count == rows.length ? rows : Arrays.copyOf(rows, count);
  }

  private int placeOf(long hash) {
    int last = latestByHash.capacity() - 1;
    int place = (int) hash & last;
    while (latestByHash.get(place) != 0 && field(latestByHash.get(place), HASH) != hash) {
      place = (place + 1) & last;
    }
    return place;
  }

  private boolean hasKey(long address, ByteSink bytes) {
    ByteBuffer page = entries.page(address);
    int at = Shelf.offset(address);
    boolean same = page.getInt(at + KEY_LENGTH) == bytes.size();
    for (int i = 0; same && i < bytes.size(); i++) {
      same = page.get(at + KEY + i) == bytes.array()[i];
    }
    return same;
  }

  /** Where both sides are text that spells a number, they must spell it alike. */
  private boolean hasTexts(long address, int keyLength, List<Cell> key) {
    ByteSource stored = null;
    int read = 0;
    for (int part = 0; part < key.size(); part++) {
      String own = numericText(key.get(part));
      if (own != null) {
        stored = stored == null ? entries.read(address).skip(KEY + keyLength) : stored;
        Object other = null;
        for (; read <= part; read++) {
          other = ValueCodec.read(stored);
        }
        if (other != null && !other.equals(own)) {
          return false;
        }
      }
    }
    return true;
  }

  private ByteSink bytes(List<Cell> key, boolean asSpelt) {
    ByteSink bytes = new ByteSink(32);
    for (Cell part : key) {
      ValueCodec.write(asSpelt ? rule.normal(part.text()) : canonical(part), bytes);
    }
    return bytes;
  }

  private boolean isSpeltOtherwise(List<Cell> key) {
    for (Cell part : key) {
      boolean plainText = part.value() instanceof String && numericText(part) == null;
      if (!plainText && !canonical(part).equals(rule.normal(part.text()))) {
        return true;
      }
    }
    return false;
  }

  private String canonical(Cell part) {
    String number = numericText(part);
    return rule.normal(Keys.canonical(number == null ? part.value() : new BigDecimal(number)));
  }

  private @Nullable String numericText(Cell part) {
    if (!(part.value() instanceof String text)) {
      return null;
    }
    String bare = rule.ignoreSpaces() ? rule.normal(text) : text;
    return NumberText.isBareNumber(bare) ? bare : null;
  }

  private long field(long address, int offset) {
    return entries.page(address).getLong(Shelf.offset(address) + offset);
  }

  private long hash(ByteSink bytes) {
    long hash = seed;
    for (int i = 0; i < bytes.size(); i++) {
      hash = Long.rotateLeft((hash ^ (bytes.array()[i] & 0xFF)) * 0x9E3779B97F4A7C15L, 31);
    }
    return hash ^ hash >>> 29;
  }
}
