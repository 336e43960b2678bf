package io.refinery.benchmark.comparison;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Lets the chosen contenders take turns, never together, until the last rounds of each agree. None
 * stops sooner, as the broker that they share gets faster too.
 */
record Rounds(int most, Set<Entry> chosen, Results results) {
  interface Trial {
    Sample run(Entry entry) throws Exception;
  }

  List<Entry> in(Entry.Part part) {
    return chosen.stream().filter(entry -> entry.part == part).sorted().toList();
  }

  void warmUp(List<Entry> entries, Trial trial) throws Exception {
    for (Entry entry : entries) {
      print("warm-up", entry, trial.run(entry));
    }
  }

  void time(Entry.Part part, Trial trial) throws Exception {
    for (int round = 1; round <= most && !unsettled(part).isEmpty(); round++) {
      for (Entry entry : in(part)) {
        Sample sample = trial.run(entry);
        print("round " + round, entry, sample);
        results.of(entry).add(sample);
      }
    }
    for (Entry entry : unsettled(part)) {
      results.note(Series.capReached("`" + entry.word + "` in `" + part.word() + "`", most));
    }
  }

  private List<Entry> unsettled(Entry.Part part) {
    return in(part).stream().filter(entry -> !results.of(entry).agrees()).toList();
  }

  private static void print(String round, Entry entry, Sample sample) {
    System.err.printf(
        Locale.ROOT,
        "%-8s %-8s %-13s %,10.0f a second %6.2f s %7.2f microseconds of CPU each%n",
        entry.part.word(),
        round,
        entry.word,
        sample.rate(),
        sample.seconds(),
        sample.cpuMicros());
  }
}
