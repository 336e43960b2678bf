package io.refinery.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.system.harness.RecordId;
import java.time.Instant;

/** What a sale holds, all of which follows from its id. Each partition has ten a second. */
final class Sale {
  static final int IN_WINDOW = 100;
  private static final long START = Instant.parse("2020-03-01T00:00:00Z").toEpochMilli();
  private static final int MILLIS_APART = 100;
  private static final int DELAY = 5 * IN_WINDOW;

  private Sale() {}

  /** Such a sale is five windows old, so it is late unless the flow is further behind. */
  static boolean isDelayed(RecordId id) {
    return id.seq() >= DELAY && id.seq() % 100 == 11;
  }

  /** The place at which it would have come on time. */
  static int moment(RecordId id) {
    return Math.abs(id.seq()) - (isDelayed(id) ? DELAY : 0);
  }

  static int momentOf(String time) {
    return (int) ((Instant.parse(time).toEpochMilli() - START) / MILLIS_APART);
  }

  /** Every shop has sales in every partition. */
  static int shop(RecordId id) {
    return Math.abs(id.seq() + id.part()) % 7;
  }

  static long amount(RecordId id) {
    return 1 + (Math.abs(id.seq()) * 7_919L + id.part() * 101L) % 9_973;
  }

  static byte[] encode(RecordId id) {
    Instant at = Instant.ofEpochMilli(START + (long) moment(id) * MILLIS_APART);
    return ("{\"shop\":" + shop(id) + ",\"at\":\"" + at + "\",\"amount\":" + amount(id) + "}")
        .getBytes(UTF_8);
  }
}
