package io.refinery.engine.dataset;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.TextVector;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSearch;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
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

  /** A place holds an address, under some bits of its hash, which spare a look at most others. */
  private static final long ADDRESS = -1L >>> 16;

  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** The longest text whose length {@link ValueCodec} writes in one byte. */
  private static final int LONGEST_PLAIN = 63;

  private final KeyRule rule;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final BlockStore entries;
  private final LongBuffer latestByHash;
  private boolean repeatsAKey;
  private volatile @Nullable ShortKeys shortKeys;

  KeyIndex(List<String> columns, KeyRule rule, Dataset.Rows rows, Pages pages) {
    this.rule = rule;
    entries = new BlockStore(pages);
    List<Slot> slots = columns.stream().map(Slot::new).toList();
    int[] number = {0};
    rows.forEach(row -> add(Cell.ofAll(row, slots), number[0]++));
    int places = Integer.highestOneBit(entries.count() + entries.count() / 3 + 1) * 2;
    latestByHash = pages.allocate(Math.multiplyExact(places, Long.BYTES)).asLongBuffer();
    entries.forEach(this::link);
  }

  /** Whether two rows may have the same key. */
  public boolean repeatsAKey() {
    return repeatsAKey;
  }

  public boolean contains(Object value, String text) {
    long[] plain = plainWords(value);
    if (plain == null) {
      return rows(List.of(new Cell(value, text)), 1).length > 0;
    } else if (plain.length <= ShortKeys.WORDS && entries.count() <= ShortKeys.MOST) {
      return shortKeys().contains(hash(plain), plain[0], plain.length == 1 ? 0 : plain[1]);
    }
    long address = latestWith(hash(plain));
    while (address != 0 && !hasKey(address, plain)) {
      address = field(address, EARLIER);
    }
    return address != 0;
  }

  /** Made at the first need, as a join has none. Two threads may each make their own. */
  private ShortKeys shortKeys() {
    ShortKeys known = shortKeys;
    if (known != null) {
      return known;
    }
    ShortKeys made = new ShortKeys(entries.count());
    entries.forEach(
        address -> {
          int words = entries.page(address).getInt(BlockStore.offset(address) + KEY_LENGTH);
          if (words <= ShortKeys.WORDS) {
            long second = words == 1 ? 0 : field(address, KEY + Long.BYTES);
            made.add(field(address, HASH), field(address, KEY), second);
          }
        });
    shortKeys = made;
    return made;
  }

  /**
   * {@link #contains(Object, String)} for the live rows of a batch, where null is no key.
   *
   * @param spelt the values as the input spelt them
   */
  public boolean[] contains(RowBatch batch, Vector values, Vector spelt) {
    boolean[] found =
        values instanceof TextVector texts && !rule.ignoreSpaces()
            ? plainlyContains(texts, batch.size())
            : new boolean[batch.size()];
    for (int row = 0; row < found.length; row++) {
      Object value = found[row] || !batch.isLive(row) ? null : values.value(row);
      if (value != null) {
        found[row] = contains(value, Values.text(requireNonNull(spelt.value(row))));
      }
    }
    return found;
  }

  /**
   * Finds most of the plain texts that are keys. Each loop is short, so the processor waits for the
   * memory of many rows at once.
   */
  private boolean[] plainlyContains(TextVector texts, int size) {
    int[] firstWords = new int[size + 1];
    for (int row = 0; row < size; row++) {
      int length = texts.isNull(row) ? 0 : texts.end(row) - texts.start(row);
      firstWords[row + 1] =
          firstWords[row] + (length == 0 || length > LONGEST_PLAIN ? 0 : wordsFor(length));
    }
    long[] words = new long[firstWords[size]];
    long[] candidates = new long[size];
    for (int row = 0; row < size; row++) {
      int first = firstWords[row];
      if (first < firstWords[row + 1]
          && plainWords(texts.bytes(), texts.start(row), texts.end(row), words, first)) {
        candidates[row] = hash(words, first, firstWords[row + 1]);
      }
    }
    for (int row = 0; row < size; row++) {
      candidates[row] = candidates[row] == 0 ? 0 : likelyWith(candidates[row]);
    }
    boolean[] found = new boolean[size];
    for (int row = 0; row < size; row++) {
      found[row] =
          candidates[row] != 0
              && hasKey(candidates[row], words, firstWords[row], firstWords[row + 1]);
    }
    return found;
  }

  /** The first entry whose place has the bits of this hash, or 0. */
  private long likelyWith(long hash) {
    int last = latestByHash.capacity() - 1;
    for (int place = (int) hash & last; ; place = (place + 1) & last) {
      long held = latestByHash.get(place);
      if (held == 0 || ((held ^ hash) & ~ADDRESS) == 0) {
        return held & ADDRESS;
      }
    }
  }

  /** The numbers of up to this many rows that have the key, in their order. */
  public int[] rows(List<Cell> key, int most) {
    List<Cell> asCodes = asCodes(key);
    int[] alike = asCodes == null ? NONE : meeting(asCodes, most);
    return alike.length > 0 ? alike : meeting(key, most);
  }

  /** The number 1.10 meets the code "1.1" only where there is no "1.10". Null without fractions. */
  private static @Nullable List<Cell> asCodes(List<Cell> key) {
    List<Cell> codes = null;
    for (int part = 0; part < key.size(); part++) {
      Cell cell = key.get(part);
      if (cell.value() instanceof BigDecimal number
          && number.stripTrailingZeros().scale() > 0
          && NumberText.isBareNumber(cell.text())
          && number.compareTo(new BigDecimal(cell.text())) == 0) {
        codes = codes == null ? new ArrayList<>(key) : codes;
        codes.set(part, Cell.of(cell.text()));
      }
    }
    return codes;
  }

  private int[] meeting(List<Cell> key, int most) {
    int[] found = find(words(key, false), key, most);
    if (found.length < most && isSpeltOtherwise(key)) {
      int[] spelt = find(words(key, true), key, most);
      found = IntStream.concat(IntStream.of(found), IntStream.of(spelt)).toArray();
    }
    return found.length < 2 ? found : IntStream.of(found).sorted().distinct().limit(most).toArray();
  }

  private void add(@Nullable List<Cell> key, int row) {
    if (key != null) {
      add(words(key, false), key, row);
      if (isSpeltOtherwise(key)) {
        add(words(key, true), key, row);
      }
    }
  }

  private void add(long[] words, List<Cell> key, int row) {
    ByteBuffer head = ByteBuffer.allocate(KEY + words.length * Long.BYTES);
    head.putLong(0).putLong(hash(words)).putInt(row).putInt(words.length).asLongBuffer().put(words);
    ByteSink entry = new ByteSink(head.capacity() + 16).put(head.array());
    key.forEach(part -> ValueCodec.write(numericText(part), entry));
    entries.add(entry);
  }

  private void link(long address) {
    long hash = field(address, HASH);
    long earlier = latestWith(hash);
    repeatsAKey |= earlier != 0;
    entries.page(address).putLong(BlockStore.offset(address) + EARLIER, earlier);
    latestByHash.put(placeOf(hash), (hash & ~ADDRESS) | address);
  }

  private int[] find(long[] words, List<Cell> key, int most) {
    int[] rows = NONE;
    int count = 0;
    long address = latestWith(hash(words));
    for (; address != 0 && count < most; address = field(address, EARLIER)) {
      if (hasKey(address, words) && hasTexts(address, words.length * Long.BYTES, key)) {
        rows = count < rows.length ? rows : Arrays.copyOf(rows, count * 2 + 1);
        rows[count++] = entries.page(address).getInt(BlockStore.offset(address) + ROW);
      }
    }
    return count == rows.length ? rows : Arrays.copyOf(rows, count);
  }

  private long latestWith(long hash) {
    return latestByHash.get(placeOf(hash)) & ADDRESS;
  }

  private int placeOf(long hash) {
    int last = latestByHash.capacity() - 1;
    for (int place = (int) hash & last; ; place = (place + 1) & last) {
      long held = latestByHash.get(place);
      if (held == 0 || (((held ^ hash) & ~ADDRESS) == 0 && field(held & ADDRESS, HASH) == hash)) {
        return place;
      }
    }
  }

  private boolean hasKey(long address, long[] words) {
    return hasKey(address, words, 0, words.length);
  }

  private boolean hasKey(long address, long[] words, int from, int to) {
    ByteBuffer page = entries.page(address);
    int at = BlockStore.offset(address);
    boolean same = page.getInt(at + KEY_LENGTH) == to - from;
    for (int i = from; same && i < to; i++) {
      same = page.getLong(at + KEY + (i - from) * Long.BYTES) == words[i];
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

  /** A key's bytes, eight to a word, which is how they are hashed and compared. */
  private long[] words(List<Cell> key, boolean asSpelt) {
    long[] plain = key.size() == 1 && !asSpelt ? plainWords(key.get(0).value()) : null;
    if (plain != null) {
      return plain;
    }
    ByteSink bytes = new ByteSink(32);
    for (Cell part : key) {
      ValueCodec.write(asSpelt ? rule.normal(part.text()) : canonical(part), bytes);
    }
    long[] words = new long[(bytes.size() + 7) / Long.BYTES];
    for (int at = 0; at < bytes.size(); at++) {
      words[at >> 3] |= (bytes.array()[at] & 0xFFL) << (at << 3);
    }
    return words;
  }

  /** The same words, straight from short ASCII text that is no number. Null for any other value. */
  private long @Nullable [] plainWords(Object value) {
    if (!(value instanceof String text)
        || text.length() > LONGEST_PLAIN
        || rule.ignoreSpaces()
        || NumberText.isBareNumber(text)) {
      return null;
    }
    long[] words = new long[wordsFor(text.length())];
    words[0] = 's' | text.length() << 9;
    int fold = rule.ignoreCase() ? 'a' - 'A' : 0;
    for (int at = 2; at < text.length() + 2; at++) {
      char c = text.charAt(at - 2);
      if (c >= 0x80) {
        return null;
      }
      words[at >> 3] |= (long) ((char) (c - 'A') < 26 ? c + fold : c) << (at << 3);
    }
    return words;
  }

  /** The same words from bytes. False unless they are ASCII, and do not start as a number does. */
  private boolean plainWords(byte[] text, int from, int to, long[] words, int first) {
    long all = 0;
    long carried = 's' | (to - from) << 9;
    int word = first;
    for (int at = from; at < to + 2; at += Long.BYTES) {
      long letters = at < to ? ByteSearch.word(text, at, to) : 0;
      all |= letters;
      letters = rule.ignoreCase() ? ByteSearch.lower(letters) : letters;
      words[word++] = carried | letters << 16;
      carried = letters >>> 48;
    }
    return ByteSearch.isAscii(all) && text[from] != '-' && !NumberText.isDigit((char) text[from]);
  }

  /** Two bytes stand before a plain text. */
  private static int wordsFor(int length) {
    return (length + 2 + 7) / Long.BYTES;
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
    return entries.page(address).getLong(BlockStore.offset(address) + offset);
  }

  private long hash(long[] words) {
    return hash(words, 0, words.length);
  }

  private long hash(long[] words, int from, int to) {
    long hash = seed;
    for (int i = from; i < to; i++) {
      hash ^= words[i];
      hash = (hash * MIXER) ^ Math.multiplyHigh(hash, MIXER);
    }
    return hash ^ hash >>> 29;
  }
}
