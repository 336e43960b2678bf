package io.refinery.stream.task;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Rows that lie in the partitions of some topics, and reach the tasks at uneven paces. */
final class Backlog {
  private final Tasks tasks;
  private final Random random;
  private final Map<Split, Deque<Waiting>> splits = new LinkedHashMap<>();

  private record Split(String topic, int partition) {}

  private record Waiting(String key, String value) {}

  Backlog(Tasks tasks, Random random) {
    this.tasks = tasks;
    this.random = random;
  }

  void add(String topic, int partition, String key, String value) {
    splits
        .computeIfAbsent(new Split(topic, partition), first -> new ArrayDeque<>())
        .add(new Waiting(key, value));
  }

  /** Puts each row in any partition. */
  void spread(String topic, int partitions, List<String> rows) {
    rows.forEach(row -> add(topic, random.nextInt(partitions), null, row));
  }

  /** Has the tasks read all, with restarts on the way. The clock runs, but they never catch up. */
  void deliver(Runnable nowAndThen) {
    List<Split> open = new ArrayList<>(splits.keySet());
    while (!open.isEmpty()) {
      int chosen = random.nextInt(open.size());
      Split split = open.get(chosen);
      Deque<Waiting> rows = splits.get(split);
      for (int n = random.nextInt(5 + 30 * chosen); n > 0 && !rows.isEmpty(); n--) {
        Waiting next = rows.remove();
        tasks.send(split.topic, split.partition, next.key, next.value);
        tasks.stir(random);
      }
      open.removeIf(each -> splits.get(each).isEmpty());
      tasks.now += 20_000;
      if (random.nextInt(8) == 0) {
        nowAndThen.run();
      }
    }
    tasks.pass(Duration.ZERO);
  }

  void deliver() {
    deliver(() -> {});
  }
}
