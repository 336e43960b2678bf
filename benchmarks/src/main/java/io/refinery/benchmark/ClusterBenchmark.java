package io.refinery.benchmark;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.engine.cluster.Clusters;
import io.refinery.engine.cluster.Method;
import io.refinery.engine.cluster.Proposal;
import io.refinery.engine.value.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Times each method of clustering on 100,000 different names, of which one in five is a slip. */
public final class ClusterBenchmark {
  private static final int VALUES = 100_000;
  private static final int WORDS = 5_000;

  private ClusterBenchmark() {}

  public static void main(String[] arguments) {
    Map<String, Long> counts = names(new Random(1));
    for (Method method : Method.values()) {
      long start = System.nanoTime();
      List<Proposal> proposals = Clusters.among(counts, method, 2);
      double seconds = (System.nanoTime() - start) / 1e9;
      long merged = proposals.stream().mapToLong(each -> each.values().size()).sum();
      System.out.printf(
          Locale.ROOT,
          "%-17s %5.1f s  %,7d values merged%n",
          Parameter.word(method),
          seconds,
          merged);
    }
  }

  private static Map<String, Long> names(Random random) {
    List<String> words = Stream.generate(() -> word(random)).limit(WORDS).toList();
    Map<String, Long> counts = new LinkedHashMap<>();
    while (counts.size() < VALUES) {
      String name = words.get(random.nextInt(WORDS)) + " " + words.get(random.nextInt(WORDS));
      counts.put(name, 10L);
      int slip = random.nextInt(8);
      if (slip < 2 && counts.size() < VALUES) {
        counts.putIfAbsent(
            slip == 0
                ? Text.upper(name)
                : new StringBuilder(name).deleteCharAt(random.nextInt(name.length())).toString(),
            1L);
      }
    }
    return counts;
  }

  private static String word(Random random) {
    StringBuilder word = new StringBuilder();
    for (int syllables = 2 + random.nextInt(3); syllables > 0; syllables--) {
      word.append("bcdfghklmnprstvz".charAt(random.nextInt(16)))
          .append("aeiou".charAt(random.nextInt(5)));
    }
    return word.toString();
  }
}
