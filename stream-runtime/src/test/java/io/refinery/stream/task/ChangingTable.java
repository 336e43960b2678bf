package io.refinery.stream.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A table that changes at random, and the events that Debezium sends of it with REPLICA IDENTITY
 * FULL. No two rows have one code at a time, but each code soon passes to another row.
 */
final class ChangingTable {
  private static final int CODES = 30;
  private static final int ANY_PARTITION = -1;

  /** Single quotes in the value stand for double ones. */
  record Event(int partition, String key, String value) {}

  private record Customer(int id, int code, boolean active, long changed) {
    String json() {
      return "{'id':%d,'code':'c%d','active':%b,'changed':%d}".formatted(id, code, active, changed);
    }
  }

  private final Random random;
  private final int partitions;
  private final List<Customer> rows = new ArrayList<>();
  private final List<Event> batch = new ArrayList<>();
  private final List<Event> sent = new ArrayList<>();
  private int lastId;
  private long log;

  ChangingTable(Random random, int partitions) {
    this.random = random;
    this.partitions = partitions;
  }

  void change(int times) {
    for (int n = 0; n < times; n++) {
      change();
      if (random.nextInt(15) == 0) {
        sendBatch();
      }
    }
  }

  void truncate() {
    log++;
    rows.clear();
    batch.add(new Event(ANY_PARTITION, null, "{'op':'t',%s}".formatted(source())));
  }

  List<Event> events() {
    sendBatch();
    return sent;
  }

  List<String> activeRows() {
    return rows.stream().filter(Customer::active).map(Customer::json).toList();
  }

  private void change() {
    log++;
    int kind = random.nextInt(10);
    if (rows.isEmpty() || (kind < 3 && rows.size() < CODES - 2)) {
      write(null, new Customer(++lastId, freeCode(), random.nextInt(5) > 0, log));
      return;
    }
    Customer old = rows.remove(random.nextInt(rows.size()));
    if (kind < 6) {
      add("d", old, null);
      batch.add(new Event(old.id % partitions, keyOf(old), null));
      if (kind >= 4) {
        // With the delete, this is a change of primary key.
        write(null, new Customer(++lastId, old.code, old.active, log));
      }
    } else {
      boolean active = random.nextInt(4) == 0 ? !old.active : old.active;
      write(old, new Customer(old.id, kind < 8 ? freeCode() : old.code, active, log));
    }
  }

  private void write(Customer before, Customer after) {
    rows.add(after);
    add(before == null ? "c" : "u", before, after);
  }

  private void add(String op, Customer before, Customer after) {
    Customer row = after == null ? before : after;
    String value =
        "{'op':'%s','before':%s,'after':%s,%s}"
            .formatted(
                op,
                before == null ? null : before.json(),
                after == null ? null : after.json(),
                source());
    batch.add(new Event(row.id % partitions, keyOf(row), value));
  }

  /** Some are sent twice, as after a crash. An event without a key may then change partitions. */
  private void sendBatch() {
    for (int times = random.nextInt(4) == 0 ? 2 : 1; times > 0; times--) {
      for (Event event : batch) {
        sent.add(
            event.partition == ANY_PARTITION
                ? new Event(random.nextInt(partitions), null, event.value)
                : event);
      }
    }
    batch.clear();
  }

  private int freeCode() {
    return random
        .ints(0, CODES)
        .filter(code -> rows.stream().noneMatch(row -> row.code == code))
        .findFirst()
        .orElseThrow();
  }

  private String source() {
    return "'source':{'connector':'postgresql','table':'t','ts_ms':%d,'lsn':%d}"
        .formatted(1 + log / 7, log);
  }

  private static String keyOf(Customer row) {
    return "{\"id\":%d}".formatted(row.id);
  }
}
