package io.refinery.system.joins;

import io.refinery.system.harness.RecordId;
import java.time.Instant;
import java.util.SplittableRandom;

/** Orders in three partitions and payments in two, each made from its place alone. */
final class Shop {
  static final int ORDER_PARTITIONS = 3;
  static final int PAYMENT_PARTITIONS = 2;

  private static final Instant START = Instant.parse("2020-03-01T00:00:00Z");
  private static final int MILLIS_A_PLACE = 100;

  /** A little more than the minute that the join allows, so that some payments are too late. */
  private static final int MOST_PLACES_BACK = 700;

  private Shop() {}

  record Order(long id, int amount, Instant placed) {
    static Order at(RecordId id) {
      return new Order(
          (long) id.seq() * ORDER_PARTITIONS + id.part(),
          chance(id, 1).nextInt(2_000),
          timeOf(id, 0));
    }

    String json() {
      return "{\"id\":%d,\"amount\":%d,\"placed\":\"%s\"}".formatted(id, amount, placed);
    }
  }

  /** An order may have none, one or several. They come up to two seconds out of order. */
  record Payment(long payment, long order, Instant paid) {
    static Payment at(RecordId id) {
      SplittableRandom chance = chance(id, 2);
      long order =
          (long) (id.seq() - chance.nextInt(MOST_PLACES_BACK)) * ORDER_PARTITIONS
              + chance.nextInt(ORDER_PARTITIONS);
      return new Payment(
          (long) id.seq() * PAYMENT_PARTITIONS + id.part(), order, timeOf(id, chance.nextInt(20)));
    }

    String json() {
      return "{\"payment\":%d,\"order\":%d,\"paid\":\"%s\"}".formatted(payment, order, paid);
    }
  }

  /**
   * Each edit changes the flow around the join: it has a step more, a source and a branch more, or
   * neither. No partition counts as idle, so only the records' times end a wait.
   */
  static String flow(String name, int edit) {
    boolean hasNotes = edit % 3 == 2;
    return """
        name: NAME
        profile: false
        sources:
          orders: {topic: NAME.orders}
          payments: {topic: NAME.payments}
          %s
        steps:
          %s
          - {op: join, id: paid, with: payments, keys: {id: order}, time: {placed: paid}, after: 1m, idle: 1d, quiet: 1d}
          - {op: formula, id: mark, column: edit, expression: "%d"}
          - {op: route, id: kind, routes: {unpaid: payment is null, large: amount > 1000, small: "true"}}
        targets:
          - {input: kind.unpaid, topic: NAME.unpaid}
          - {input: kind.large, topic: NAME.large}
          - {input: [kind.large, kind.small], topic: NAME.paid}
          %s
        """
        .formatted(
            hasNotes ? "notes: {topic: NAME.notes}" : "",
            edit % 2 == 1 ? "- {op: assert, id: sane, expression: amount >= 0}" : "",
            edit,
            hasNotes ? "- {input: [notes, payments], topic: NAME.journal}" : "")
        .replace("NAME", name);
  }

  private static SplittableRandom chance(RecordId id, int kind) {
    return new SplittableRandom(((long) id.seq() * 8 + id.part()) * 4 + kind);
  }

  private static Instant timeOf(RecordId id, int later) {
    return START.plusMillis((long) (id.seq() + later) * MILLIS_A_PLACE);
  }
}
