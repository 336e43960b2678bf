package io.refinery.engine.dataset;

import io.refinery.engine.value.Keys;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;

/**
 * Keys on the heap. A number meets any text that spells it, but two texts meet only letter by
 * letter: the codes "1.1" and "1.10" differ.
 */
final class HashKeyIndex implements KeyIndex {
  private final boolean ignoreCase;
  private final Set<String> texts = new HashSet<>();
  private final Set<String> numbers = new HashSet<>();
  private final Set<String> numbersInTexts = new HashSet<>();

  HashKeyIndex(boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
  }

  void add(Object value, String text) {
    // The spelling too, so that what inference made of either side cannot part equal cells.
    texts.add(folded(text));
    if (value instanceof Number) {
      numbers.add(Keys.canonical(value));
    } else if (!(value instanceof String)) {
      texts.add(folded(Keys.canonical(value)));
    } else if (NumberText.isBareNumber(text)) {
      numbersInTexts.add(Keys.canonical(new BigDecimal(text)));
    }
  }

  @Override
  public boolean contains(Object value, String text) {
    if (texts.contains(folded(text))) {
      return true;
    } else if (value instanceof String) {
      return !numbers.isEmpty()
          && NumberText.isBareNumber(text)
          && numbers.contains(Keys.canonical(new BigDecimal(text)));
    }
    String key = Keys.canonical(value);
    return value instanceof Number
        ? numbers.contains(key) || numbersInTexts.contains(key)
        : texts.contains(folded(key));
  }

  private String folded(String text) {
    return ignoreCase ? Text.fold(text) : text;
  }
}
