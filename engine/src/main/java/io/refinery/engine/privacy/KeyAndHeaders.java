package io.refinery.engine.privacy;

import io.refinery.engine.privacy.HiddenValues.Match;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds one hidden column in a record's key and headers.
 *
 * <p>A tombstone has no value to compare with, yet must get the key that its row got. So each row
 * votes on whether a place, such as the key or one header, holds the column, and the place is
 * concealed in every record while the votes say so.
 */
final class KeyAndHeaders {
  private static final String KEY = "key";
  private static final String ANY_KEY = "keys seen";
  private static final String NAMED_BY_VALUE = "headers named by a value";

  /** A place is quick to count as holding the column, and slow to stop. */
  private static final int FEWEST_VOTES = -20;

  private static final int MOST_VOTES = 1_000;

  private final HiddenColumnMatcher matcher;
  private final boolean isWholeColumn;
  private final Concealment concealment;
  private final Observations.Subject votes;

  /** The last name of a path, such as the id of user.id, is too common to go by alone. */
  KeyAndHeaders(
      boolean isWholeColumn,
      HiddenColumnMatcher matcher,
      Concealment concealment,
      Observations.Subject votes) {
    this.matcher = matcher;
    this.isWholeColumn = isWholeColumn;
    this.concealment = concealment;
    this.votes = votes;
  }

  /** Whether nothing but a guess could tell if its key holds the column. */
  boolean isUndecided(Origin tombstone) {
    String text = HiddenValues.textOf(tombstone.decodedKey());
    return text != null && !votes.has(ofSource(ANY_KEY, tombstone)) && !matcher.ofValue(text);
  }

  /**
   * What must be put in place of the key and headers, as they stand.
   *
   * @param row with the column hidden, if it has it
   */
  Redaction of(Row row, HiddenValues hidden, boolean mayVote) {
    Origin origin = row.origin();
    Object key = origin.decodedKey();
    List<Origin.HeaderText> headers = origin.headerTexts();
    if (key == null && headers.isEmpty()) {
      return Redaction.NONE;
    } else if (key != null && mayVote) {
      votes.add(ofSource(ANY_KEY, origin));
    }
    Judge judge = new Judge(row, hidden, mayVote);
    Object concealedKey = Leaves.rewriteTuples(KEY, key, judge::concealedKey);
    Map<Integer, String> texts = new LinkedHashMap<>();
    Map<Integer, String> names = new LinkedHashMap<>();
    for (int place = 0; place < headers.size(); place++) {
      Origin.HeaderText header = headers.get(place);
      String name = judge.concealedName(header.name());
      if (name != null) {
        names.put(place, name);
      }
      // Votes are stored under the header's name, which must then be no value.
      String text =
          judge.concealed(name == null ? "header " + header.name() : NAMED_BY_VALUE, header);
      if (text != null) {
        texts.put(place, text);
      }
    }
    return new Redaction(concealedKey, texts, names);
  }

  /** Below a merge, one source's keys may hold the column while another's do not. */
  private static String ofSource(String place, Origin origin) {
    return origin.source() == 0 ? place : place + " in source " + origin.source();
  }

  private final class Judge {
    private final Row row;
    private final HiddenValues hidden;
    private final boolean mayVote;
    private final List<Object> hiddenInKey = new ArrayList<>(1);

    Judge(Row row, HiddenValues hidden, boolean mayVote) {
      this.row = row;
      this.hidden = hidden;
      this.mayVote = mayVote;
    }

    @Nullable Object concealedKey(String path, Object value, String text) {
      String name = path.equals(KEY) ? "" : Leaves.lastName(path);
      if (!holdsColumn(path, name, text)) {
        return null;
      }
      hiddenInKey.add(value);
      return concealment.ofKey(value);
    }

    /**
     * A record without the value, such as a tombstone, has its key and the value's form to go by.
     */
    @Nullable String concealedName(String name) {
      HiddenValues sought = hidden.isEmpty() ? new HiddenValues(hiddenInKey) : hidden;
      return sought.areInHeaderName(name) || (hidden.isEmpty() && matcher.ofValue(name))
          ? sought.concealIn(name, concealment)
          : null;
    }

    /** One that holds JSON, as Debezium's former key does, is taken member by member. */
    @Nullable String concealed(String place, Origin.HeaderText header) {
      String whole = header.text();
      if (whole.startsWith("{") && Json.parse(whole) instanceof Map<?, ?> object) {
        Object changed =
            Leaves.rewrite(
                place, object, (path, value, text) -> concealed(path, Leaves.lastName(path), text));
        return changed == null ? null : Json.write(changed);
      }
      return concealed(place, header.name(), whole);
    }

    private @Nullable String concealed(String place, String name, String text) {
      return holdsColumn(place, name, text) ? hidden.concealIn(text, concealment) : null;
    }

    private boolean holdsColumn(String path, String name, String text) {
      if (text.isEmpty()) {
        return false;
      } else if (matcher.isCalled(name) && (isWholeColumn || matcher.ofValue(text))) {
        return true;
      }
      // Where a topic has both hidden values and ids as keys, each kind has its own votes.
      boolean alike = matcher.ofValue(text);
      String place = ofSource(alike ? path + ", alike" : path, row.origin());
      if (hidden.isEmpty()) {
        return votes.has(place) ? votes.get(place) > 0 : alike && !isShown(text);
      }
      boolean holds = matches(hidden.in(text), votes.get(place) < 0, text);
      if (mayVote) {
        votes.count(place, holds ? 1 : -1, FEWEST_VOTES, MOST_VOTES);
      }
      return holds || votes.get(place) > 0;
    }

    private boolean matches(Match match, boolean wasClear, String text) {
      return switch (match) {
        case NONE -> false;
        case WEAK -> !wasClear && !isShown(text) && !anyShown(hidden::include);
        case STRONG -> !wasClear || !isShown(text);
      };
    }

    /** Whether a column that is not hidden explains the text, as an id of 7 does beside an age. */
    private boolean isShown(String text) {
      String letters = HiddenColumnMatcher.letters(text);
      return anyShown(shown -> HiddenColumnMatcher.letters(shown).equals(letters));
    }

    private boolean anyShown(Predicate<String> test) {
      for (int position = 0; position < row.shape().size(); position++) {
        String shown = HiddenValues.textOf(row.get(position));
        if (shown != null && test.test(shown)) {
          return true;
        }
      }
      return false;
    }
  }
}
