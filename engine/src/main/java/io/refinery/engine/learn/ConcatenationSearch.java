package io.refinery.engine.learn;

import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest rows of parts that spell all the examples. It is a search for shortest paths,
 * where a place is how far each example's result has been spelt.
 */
final class ConcatenationSearch {
  private static final int MOST_VISITS = 3_000;

  /** Paths that have spelt as much, whatever date or number each has at hand. */
  private static final int MOST_ABREAST = 12;

  private static final int MOST_ALIKE_WEIGHED = 30;
  private static final int MOST_ALIKE = 4;
  private static final double MARGIN = 2.5;
  private static final double EACH_PART = 0.5;

  private record Candidate(Part.Derived part, List<String> values, double cost) {}

  private record Alike(List<String> values, @Nullable Piece<?> subject) {}

  private record Place(List<Integer> spelt, @Nullable Piece<?> subject, boolean afterFixed) {}

  private record Path(
      Place place,
      double cost,
      @Nullable Path before,
      @Nullable Part last,
      @Nullable Piece<?> family) {}

  private final List<Example> examples;
  private final String first;
  private final String inputs;

  /** By where they stand in the first example's result. */
  private final List<List<Candidate>> candidates = new ArrayList<>();

  private final PriorityQueue<Path> paths =
      new PriorityQueue<>(Comparator.comparingDouble(Path::cost));
  private final Map<Place, Integer> visits = new HashMap<>();
  private final Map<List<Integer>, Integer> abreast = new HashMap<>();
  private final int most;

  private ConcatenationSearch(List<Example> examples, int most) {
    this.examples = examples;
    this.most = most;
    first = examples.get(0).output();
    inputs = Text.lower(examples.get(0).row().texts().toString());
    for (int at = 0; at < first.length(); at++) {
      candidates.add(new ArrayList<>());
    }
  }

  /** Up to so many, the cheapest first. The other rows show which parts are plausible. */
  static List<Concatenation> find(
      List<Part.Derived> parts, List<Example> examples, List<InputRow> others, int most) {
    ConcatenationSearch search = new ConcatenationSearch(examples, most);
    search.place(parts, others);
    return search.run();
  }

  private void place(List<Part.Derived> parts, List<InputRow> others) {
    Map<Alike, List<Part.Derived>> groups = new LinkedHashMap<>();
    for (Part.Derived part : parts) {
      List<String> values = valuesInResults(part);
      if (values != null) {
        // A date is paid for once, so its fields compete only with each other.
        Piece<?> subject =
            part.family() == part.subject() && part.datePattern() == null ? null : part.subject();
        groups
            .computeIfAbsent(
                new Alike(values, subject == null ? part.family() : subject),
                unused -> new ArrayList<>())
            .add(part);
      }
    }
    groups.forEach((alike, group) -> place(alike.values, group, others));
  }

  private void place(List<String> values, List<Part.Derived> group, List<InputRow> others) {
    group.sort(Comparator.comparingDouble(part -> part.piece().cost()));
    List<Candidate> weighed = new ArrayList<>();
    Set<List<@Nullable String>> seen = new HashSet<>();
    for (int at = 0; at < group.size() && weighed.size() < MOST_ALIKE_WEIGHED; at++) {
      Part.Derived part = group.get(at);
      if (seen.add(part.piece().of(others))) {
        weighed.add(
            new Candidate(
                part,
                values,
                part.piece().cost() + Plausibility.penalty(part, values, examples, others)));
      }
    }
    weighed.sort(Comparator.comparingDouble(Candidate::cost));
    List<Candidate> kept = weighed.subList(0, Math.min(weighed.size(), Math.min(most, MOST_ALIKE)));
    for (int at = first.indexOf(values.get(0));
        at >= 0;
        at = first.indexOf(values.get(0), at + 1)) {
      candidates.get(at).addAll(kept);
    }
  }

  private @Nullable List<String> valuesInResults(Part.Derived part) {
    List<String> values = new ArrayList<>(examples.size());
    boolean marksOnly = true;
    for (Example example : examples) {
      String value = part.of(example.row());
      if (value == null || value.isEmpty() || !example.output().contains(value)) {
        return null;
      }
      values.add(value);
      marksOnly &= value.equals(values.get(0)) && Tokens.skeleton(value).isEmpty();
    }
    return marksOnly && part.kind() != Part.Kind.COLUMN ? null : values;
  }

  private List<Concatenation> run() {
    List<Integer> end = examples.stream().map(example -> example.output().length()).toList();
    List<Concatenation> found = new ArrayList<>();
    paths.add(
        new Path(
            new Place(Collections.nCopies(examples.size(), 0), null, false), 0, null, null, null));
    for (int count = 0; count < MOST_VISITS && !paths.isEmpty() && found.size() < most; ) {
      Path path = paths.remove();
      if (!found.isEmpty() && path.cost > found.get(0).cost() + MARGIN) {
        break;
      } else if (path.place.spelt.equals(end)) {
        found.add(concatenation(path));
      } else if (path.place.spelt.get(0) < first.length() && hasRoom(path.place)) {
        count++;
        visits.merge(path.place, 1, Integer::sum);
        abreast.merge(path.place.spelt, 1, Integer::sum);
        withDerived(path);
        if (!path.place.afterFixed) {
          withFixed(path);
        }
      }
    }
    return found;
  }

  private void withDerived(Path path) {
    for (Candidate candidate : candidates.get(path.place.spelt.get(0))) {
      List<Integer> spelt = after(path.place.spelt, candidate.values);
      if (spelt != null) {
        Part.Derived part = candidate.part;
        Piece<?> subject = part.subject();
        Piece<?> family = part.family();
        boolean sameSubject = subject != null && subject == path.place.subject;
        double paid =
            subject != null && sameSubject
                ? subject.cost()
                : family != null && family == path.family ? family.cost() - 0.2 : 0;
        boolean continuesDate = sameSubject && part.datePattern() != null;
        double cost =
            candidate.cost
                - paid
                + EACH_PART
                + (continuesDate ? 0.1 : 1) * seam(path.place.spelt)
                + (continuesDate && repeats(path, part) ? 0.3 : 0);
        add(new Path(new Place(spelt, subject, false), path.cost + cost, path, part, family));
      }
    }
  }

  /**
   * Whether the date has shown this field already, so that it rather starts the range's other end.
   */
  private static boolean repeats(Path path, Part.Derived field) {
    for (Path back = path;
        back != null && back.place.subject == field.subject();
        back = back.before) {
      if (back.last instanceof Part.Derived shown
          && Objects.equals(shown.datePattern(), field.datePattern())) {
        return true;
      }
    }
    return false;
  }

  private void withFixed(Path path) {
    int from = path.place.spelt.get(0);
    for (int to = from + 1; to <= first.length(); to++) {
      String text = first.substring(from, to);
      List<Integer> spelt = after(path.place.spelt, Collections.nCopies(examples.size(), text));
      if (spelt == null) {
        return;
      } else if (!Character.isHighSurrogate(first.charAt(to - 1))) {
        double cost = path.cost + costOfFixed(text) + seam(path.place.spelt);
        add(
            new Path(
                new Place(spelt, path.place.subject, true),
                cost,
                path,
                new Part.Fixed(text),
                path.family));
      }
    }
  }

  private void add(Path path) {
    if (hasRoom(path.place)) {
      paths.add(path);
    }
  }

  private boolean hasRoom(Place place) {
    return visits.getOrDefault(place, 0) < Math.min(most, MOST_ALIKE)
        && abreast.getOrDefault(place.spelt, 0) < MOST_ABREAST;
  }

  /** Marks are cheap. Words and numbers cost more, above all those that the row could supply. */
  private double costOfFixed(String text) {
    double cost = 0.3;
    double trust = examples.size() == 1 ? 1 : 0.5;
    for (String token : Tokens.of(text)) {
      if (Tokens.isMark(token)) {
        cost += 0.05;
      } else {
        boolean isZeros = token.chars().allMatch(digit -> digit == '0');
        cost +=
            trust
                * (Tokens.isWord(token)
                    ? 1.6 + 0.25 * token.length()
                    : isZeros ? 2.6 : 4.5 + 0.4 * token.length());
        cost +=
            !isZeros && startsWordOfRow(Text.lower(token))
                ? (Tokens.isWord(token) ? trust : 1) * 3
                : 0;
      }
    }
    return cost;
  }

  private boolean startsWordOfRow(String token) {
    for (int at = inputs.indexOf(token); at >= 0; at = inputs.indexOf(token, at + 1)) {
      if (!Tokens.continues(inputs, at)) {
        return true;
      }
    }
    return false;
  }

  /** Parts seldom meet within a word or a number. */
  private double seam(List<Integer> spelt) {
    return Tokens.continues(first, spelt.get(0)) ? 0.9 : 0;
  }

  private @Nullable List<Integer> after(List<Integer> spelt, List<String> values) {
    Integer[] next = new Integer[spelt.size()];
    for (int at = 0; at < next.length; at++) {
      if (!examples.get(at).output().startsWith(values.get(at), spelt.get(at))) {
        return null;
      }
      next[at] = spelt.get(at) + values.get(at).length();
    }
    return Arrays.asList(next);
  }

  private static Concatenation concatenation(Path end) {
    List<Part> parts = new ArrayList<>();
    for (Path path = end; path != null && path.last != null; path = path.before) {
      parts.add(0, path.last);
    }
    return new Concatenation(parts, end.cost);
  }
}
