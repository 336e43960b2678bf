package io.refinery.engine.privacy;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a plan has found out from its records that no schema says: which fields they have, and what
 * their keys hold. It holds names and counts, never a value. Threads may share it.
 *
 * <p>A flow starts from the observations of a sample, and its tasks store what it adds.
 */
public final class Observations {
  /** Records with ever-new names must fill neither the heap nor a stored record. */
  private static final int MOST_CHARACTERS = 300_000;

  private static final int MOST_FOR_ONE_SUBJECT = 60_000;

  /** What each subject has room for, whatever the others have taken. */
  private static final int SURE_FOR_ONE_SUBJECT = 500;

  private static final int CHARACTERS_PER_ENTRY = 8;

  private final Map<String, Subject> subjects;
  private final AtomicInteger characters;
  private final AtomicInteger changes;
  private final String prefix;

  public Observations() {
    subjects = new ConcurrentHashMap<>();
    characters = new AtomicInteger();
    changes = new AtomicInteger();
    prefix = "";
  }

  private Observations(Observations whole, String prefix) {
    subjects = whole.subjects;
    characters = whole.characters;
    changes = whole.changes;
    this.prefix = prefix;
  }

  /** A part of these, whose subjects are kept apart from their namesakes in other branches. */
  public Observations within(String branch) {
    return new Observations(this, branch + ": ");
  }

  /** Counts about one thing, by name. */
  public final class Subject {
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();

    private final AtomicInteger own = new AtomicInteger();

    public int get(String name) {
      return counts.getOrDefault(name, 0);
    }

    public boolean has(String name) {
      return counts.containsKey(name);
    }

    public boolean isEmpty() {
      return counts.isEmpty();
    }

    public Set<String> names() {
      return Collections.unmodifiableSet(counts.keySet());
    }

    public void add(String name) {
      count(name, 0, 0, 0);
    }

    /** Moves a count, which stays between the bounds. */
    public void count(String name, int by, int least, int most) {
      Integer before = counts.get(name);
      int after = Math.max(least, Math.min(most, (before == null ? 0 : before) + by));
      if (before == null ? hasRoomFor(name) : before != after) {
        counts.put(name, after);
        changes.incrementAndGet();
      }
    }

    private boolean hasRoomFor(String name) {
      int size = name.length() + CHARACTERS_PER_ENTRY;
      int wanted = own.get() + size;
      boolean fits =
          wanted <= SURE_FOR_ONE_SUBJECT
              || (wanted <= MOST_FOR_ONE_SUBJECT && characters.get() + size <= MOST_CHARACTERS);
      if (fits) {
        own.addAndGet(size);
        characters.addAndGet(size);
      }
      return fits;
    }
  }

  public Subject about(String subject) {
    return subjects.computeIfAbsent(prefix + subject, name -> new Subject());
  }

  /** Whether any part of the plan observes anything. */
  public boolean areTaken() {
    return !subjects.isEmpty();
  }

  /** It grows whenever a {@link #snapshot} would differ. */
  public int changes() {
    return changes.get();
  }

  public Map<String, Map<String, Integer>> snapshot() {
    Map<String, Map<String, Integer>> all = new TreeMap<>();
    subjects.forEach((name, subject) -> all.put(name, new TreeMap<>(subject.counts)));
    all.values().removeIf(Map::isEmpty);
    return all;
  }

  /** Takes in a snapshot of the same version. Of two counts, that of more records stands. */
  public void recall(Map<String, Map<String, Integer>> snapshot) {
    subjects.forEach(
        (name, subject) ->
            snapshot
                .getOrDefault(name, Map.of())
                .forEach(
                    (fact, count) -> {
                      if (!subject.has(fact) || Math.abs(count) > Math.abs(subject.get(fact))) {
                        subject.count(fact, 0, count, count);
                      }
                    }));
  }

  /** Takes from an earlier version's snapshot the subjects of which nothing is known yet. */
  public void inherit(Map<String, Map<String, Integer>> snapshot) {
    Map<String, Map<String, Integer>> wanted = new TreeMap<>(snapshot);
    wanted.keySet().removeAll(snapshot().keySet());
    recall(wanted);
  }
}
