package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.engine.value.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins of two inputs against brute force: as files, and on topics at any pace. */
class JoinsTest {
  private static final Instant START = Instant.parse("2020-03-01T10:00:00Z");
  private static final Duration UNTIL_QUIET = Duration.ofMinutes(8);
  private static final String JOIN = "{op: join, with: paid, keys: {k: j}, time: {at: when}, %s}";

  private Tasks tasks = new Tasks(Map.of("orders", 1, "paid", 1));

  private record Event(int id, Integer key, Instant time) {
    String order() {
      return "{'id':%d,'k':%s,'at':'%s'}".formatted(id, key, time);
    }

    String payment() {
      return "{'no':%d,'j':%s,'when':'%s'}".formatted(id, key, time);
    }

    boolean meets(Event other) {
      return key != null && key.equals(other.key);
    }
  }

  static Stream<Arguments> joins() {
    return Stream.of("inner", "left", "right", "full", "semi", "anti")
        .flatMap(type -> Stream.of(Arguments.of(type, 0, 20, 1), Arguments.of(type, 7, 45, 2)));
  }

  @ParameterizedTest
  @MethodSource("joins")
  void rowsWithinTheRangeArePaired(String type, int before, int after, int seed) {
    Random random = new Random(seed);
    List<Event> orders = events(random, 400, 30);
    List<Event> payments = events(random, 400, 30);
    List<String> expected =
        bruteForce(
            type,
            orders,
            payments,
            order ->
                payments.stream()
                    .filter(each -> each.meets(order))
                    .filter(each -> !each.time.isBefore(order.time.minusSeconds(before)))
                    .filter(each -> !each.time.isAfter(order.time.plusSeconds(after)))
                    .toList());

    agree(
        JOIN.formatted("type: %s, before: %ds, after: %ds".formatted(type, before, after)),
        orders,
        payments,
        expected,
        random);
  }

  @ParameterizedTest
  @ValueSource(strings = {"left", "inner", "semi", "anti"})
  void latestGivesEachRowTheVersionOfItsTime(String type) {
    Random random = new Random(type.length());
    List<Event> orders = events(random, 400, 12);
    List<Event> versions =
        events(random, 400, 10).stream()
            .filter(each -> random.nextInt(4) == 0)
            .map(
                each ->
                    new Event(
                        each.id, each.key, each.time.plusNanos(each.id % 3 == 0 ? 0 : each.id)))
            .toList();
    List<String> expected =
        bruteForce(
            type,
            orders,
            versions,
            order ->
                versions.stream()
                    .filter(each -> each.meets(order) && !each.time.isAfter(order.time))
                    .max(Comparator.comparing(Event::time))
                    .stream()
                    .toList());

    agree(JOIN.formatted("latest: true, type: " + type), orders, versions, expected, random);
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left", "right", "full", "semi", "anti"})
  void filesNeedNoTime(String type) {
    Random random = new Random(3);
    List<Event> orders = events(random, 100, 60);
    List<Event> payments = events(random, 100, 70);
    String join = "{op: join, with: paid, keys: {k: j}, type: " + type + "}";

    assertThat(onFiles(join, orders, payments))
        .isEqualTo(
            bruteForce(
                    type,
                    orders,
                    payments,
                    order -> payments.stream().filter(order::meets).toList())
                .stream()
                .sorted()
                .toList());
    assertThatThrownBy(() -> tasks.publishFlow(flow(join))).hasMessageContaining("needs time");
  }

  @Test
  void aPairIsWrittenAtOnceAndAnUnmatchedRowOnlyWhenThePaymentsHavePassedIt() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1h, columns: [no]")));
    order(1, 0);
    order(2, 0);
    pay(1, 60);
    IntStream.range(3, 9).forEach(id -> order(id, 86_400));
    tasks.pass(Duration.ofMinutes(4));
    assertThat(numbers()).containsExactly("1 1");

    pay(9, 3_600);
    tasks.pass(Duration.ofMinutes(1));
    assertThat(numbers()).hasSize(1);

    pay(9, 3_611);
    tasks.pass(Duration.ofSeconds(15));
    assertThat(numbers()).containsExactly("1 1", "2 null");
  }

  @Test
  void aRowWithoutAMatchHasTheColumnsThatTheOtherInputHasShown() {
    tasks.publishFlow(flow(JOIN.formatted("type: full")));
    order(1, 0);
    pay(2, 0);
    tasks.restartProcess();
    tasks.pass(UNTIL_QUIET);

    assertThat(tasks.values())
        .containsExactlyInAnyOrder(
            "{'id':1,'k':1,'at':'%s','no':null,'when':null}".formatted(START),
            "{'id':null,'k':2,'at':null,'no':2,'when':'%s'}".formatted(START));
  }

  @Test
  void anInputThatNeverBringsARowIsPassedOverOnceItIsQuiet() {
    tasks.publishFlow(flow(JOIN.formatted("after: 5s, type: anti")));
    for (int second = 0; second < 360; second++) {
      order(second, second);
      tasks.pass(Duration.ofSeconds(1));
      assertThat(tasks.written.isEmpty()).isEqualTo(second < 300);
    }
    assertThat(tasks.written).hasSizeBetween(330, 350);
  }

  @Test
  void aLateRowIsARejectThatSaysSoAndNeverFailsTheFlow() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1m, on_error: fail")));
    IntStream.range(0, 5).forEach(id -> pay(id, 600));
    pay(7, 30);
    tasks.replayAll();

    assertThat(tasks.counts()).isEqualTo(new Counts(6, 5, 0, 1, 0));
    assertThat(tasks.openRejects(0).get(0).getWhy().getReason())
        .startsWith("the row is late")
        .endsWith("or reprocess");
  }

  @ParameterizedTest
  @CsvSource({"1h, 60", "10m, 12"})
  void aPauseOfThePaymentsLosesNoMatch(String range, int minutes) {
    tasks.publishFlow(flow(JOIN.formatted("after: " + range)));
    long start = Duration.between(START, Instant.ofEpochMilli(tasks.now)).toSeconds();
    pay(-1, start);
    for (int minute = 0; minute < minutes; minute++) {
      order(minute, start + 60L * minute);
      tasks.pass(Duration.ofMinutes(1));
    }
    List<String> tooLate = numbers();
    IntStream.range(0, minutes).forEach(minute -> pay(minute, start + 60L * minute + 5));

    assertThat(tooLate).hasSize(range.equals("1h") ? 0 : 1);
    assertThat(numbers()).hasSize(minutes);
    assertThat(tasks.openRejects(0))
        .hasSameSizeAs(tooLate)
        .allMatch(reject -> reject.getWhy().getReason().startsWith("the row is late"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "semi"})
  void aJoinThatWritesOnlyMatchesOutwaitsAPauseFarLongerThanItsRange(String type) {
    tasks.publishFlow(flow(JOIN.formatted("after: 1m, type: " + type)));
    long start = Duration.between(START, Instant.ofEpochMilli(tasks.now)).toSeconds();
    pay(-1, start);
    for (int minute = 0; minute < 30; minute++) {
      order(minute, start + 60L * minute);
      tasks.pass(Duration.ofMinutes(1));
    }
    IntStream.range(0, 30).forEach(minute -> pay(minute, start + 60L * minute + 5));

    assertThat(tasks.rejected).isEmpty();
    assertThat(tasks.written).hasSize(30);
  }

  @ParameterizedTest
  @CsvSource({
    "inner, after: 9s",
    "semi, after: 9s",
    "anti, after: 9s",
    "right, after: 9s",
    "inner, latest: true"
  })
  void aRowThatTheJoinDropsCountsAsFiltered(String type, String range) {
    Random random = new Random(11);
    List<Event> orders = events(random, 200, 30);
    List<Event> payments = events(random, 200, 30);
    String join = JOIN.formatted("quiet: 1m, type: %s, %s".formatted(type, range));
    tasks = new Tasks(Map.of("orders", 3, "paid", 2));
    tasks.publishFlow(flow(join));
    backlog(orders, payments, random).deliver();
    tasks.pass(Duration.ofMinutes(2));
    long written =
        numbers().stream()
            .map(row -> row.split(" ", -1)[0])
            .filter(id -> !id.equals("null"))
            .distinct()
            .count();

    assertThat(written).isBetween(20L, 180L);
    assertThat(tasks.positions().countsBySource().get("orders"))
        .isEqualTo(new Counts(200, written, 200 - written, 0, 0));
    assertThat(tasks.positions().timesOut()).isGreaterThan(tasks.counts().out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "semi"})
  void aLateMatchTakesARowBackFromTheFiltered(String type) {
    tasks.publishFlow(flow(JOIN.formatted("after: 1m, type: " + type)));
    order(1, 0);
    IntStream.range(0, 4).forEach(n -> pay(9, 80));
    tasks.pass(Duration.ZERO);
    assertThat(tasks.counts()).isEqualTo(new Counts(5, 4, 1, 0, 0));

    pay(1, 30);

    assertThat(tasks.written).hasSize(1);
    assertThat(tasks.counts()).isEqualTo(new Counts(6, 6, 0, 0, 0));
  }

  @Test
  void theRowsOfAKeyShareEntriesOfTheStoreAndAreFoundThere() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1h")));
    IntStream.range(0, 1_000)
        .forEach(n -> tasks.send("orders", 0, null, new Event(n, 1, START.plusMillis(n)).order()));
    assertThat(tasks.storedEntries()).isLessThan(100);

    tasks.restartProcess();
    pay(1, 10);

    assertThat(numbers()).isEqualTo(IntStream.range(0, 1_000).mapToObj(n -> n + " 1").toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"after: 40s", "after: 1s", "before: 1s, after: 50s"})
  void noHeldRowIsLeftBehindByAnEditOfTheRange(String edited) {
    tasks.publishFlow(flow(JOIN.formatted("type: inner, before: 10m, after: 40s")));
    for (int n = 0; n < 200; n++) {
      tasks.send("paid", 0, null, new Event(n, 1, START.plusSeconds(n)).payment());
    }
    tasks.publishFlow(flow(JOIN.formatted("type: inner, " + edited)));
    for (int n = 0; n < 5; n++) {
      tasks.send("orders", 0, null, new Event(n, 2, START.plusSeconds(9_000)).order());
      tasks.send("paid", 0, null, new Event(n, 3, START.plusSeconds(9_000)).payment());
    }
    tasks.pass(Duration.ZERO);

    assertThat(tasks.snapshot().values())
        .map(value -> new String(value, UTF_8))
        .anyMatch(value -> value.contains("\"j\":3"))
        .noneMatch(value -> value.contains("\"j\":1"));
  }

  @Test
  void theColumnsOfAMatchKeepTheirSpelling() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1m")));
    tasks.send("paid", 0, null, "{'j':1,'when':'2020-03-01T10:00:01Z','sum':1e3}");
    order(1, 0);

    assertThat(tasks.values()).singleElement().asString().endsWith("'sum':1e3}");
  }

  @Test
  void rowsThatMeetAndGoWithinATransactionNeverReachTheStore() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1s, grace: 0s")));
    for (int n = 0; n < 1_000; n++) {
      order(n, n);
      pay(n, n);
    }

    assertThat(tasks.written).hasSize(1_000);
    assertThat(tasks.storedEntries()).isPositive();
    assertThat(tasks.stateWrites()).isLessThan(50);
  }

  @Test
  void aBatchOfSlowRowsIsSpreadOverSeveralTurns() {
    tasks = new Tasks(Map.of("orders", 2, "paid", 2));
    tasks.publishFlow(flow("{op: deduplicate, input: [orders, paid], column: id, within: 1h}"));
    List<Integer> ids = IntStream.range(0, 100).boxed().toList();
    ids.forEach(id -> tasks.send("orders", 0, null, new Event(id, id, START).order()));
    tasks.millisPerLook = 100;
    tasks.shuffle(1);

    assertThat(tasks.isCrowded(1)).isTrue();
    tasks.finish();
    assertThat(numbers()).isEqualTo(ids.stream().map(id -> id + " null").toList());
  }

  @Test
  void aHistoryThatIsLoadedInTurnsGivesTheRowsOfAFile() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1m")));
    IntStream.range(0, 20).forEach(day -> order(day, 86_400L * day));
    IntStream.range(0, 10).forEach(day -> pay(day, 86_400L * day + 5));
    tasks.pass(Duration.ofMinutes(30));
    IntStream.range(10, 20).forEach(day -> pay(day, 86_400L * day + 5));

    assertThat(numbers()).isEqualTo(IntStream.range(0, 20).mapToObj(n -> n + " " + n).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left", "right", "full", "semi", "anti"})
  void aRowThatIsOutOfOrderIsJoinedInFullOrRejected(String type) {
    Random random = new Random(7);
    String join = JOIN.formatted("before: 20s, after: 1m, type: " + type);
    tasks.publishFlow(flow(join));
    List<List<Event>> taken = List.of(new ArrayList<>(), new ArrayList<>());
    for (int n = 0; n < 1_000; n++) {
      int behind = random.nextInt(5) == 0 ? random.nextInt(80) : 0;
      Event event = new Event(n, random.nextInt(40), START.plusSeconds(n - behind));
      int rejects = tasks.rejected.size();
      tasks.send(
          n % 2 == 0 ? "orders" : "paid", 0, null, n % 2 == 0 ? event.order() : event.payment());
      tasks.pass(Duration.ZERO);
      if (tasks.rejected.size() == rejects) {
        taken.get(n % 2).add(event);
      }
    }
    tasks.pass(UNTIL_QUIET);

    assertThat(tasks.rejected).hasSizeBetween(1, 60);
    assertThat(numbers())
        .containsExactlyInAnyOrderElementsOf(onFiles(join, taken.get(0), taken.get(1)));
  }

  @Test
  void aTableOfVersionsMayBeInTheOrderOfItsKeys() {
    tasks.publishFlow(flow(JOIN.formatted("latest: true")));
    IntStream.range(0, 3).forEach(key -> order(key, 250));
    tasks.pass(Duration.ofMinutes(2));
    for (int n = 0; n < 30; n++) {
      tasks.send("paid", 0, null, new Event(n, n / 10, START.plusSeconds(n % 10 * 100L)).payment());
      tasks.pass(Duration.ZERO);
    }
    tasks.pass(Duration.ofSeconds(3));

    assertThat(numbers()).containsExactlyInAnyOrder("0 2", "1 12", "2 22");
  }

  @Test
  void aHistoryOfVersionsWaitsADayForItsRows() {
    tasks.publishFlow(flow(JOIN.formatted("latest: true, columns: [no]")));
    IntStream.range(0, 50)
        .forEach(
            n ->
                tasks.send(
                    "paid", 0, null, new Event(n, 1, START.plusSeconds(100L * n)).payment()));
    tasks.pass(Duration.ofMinutes(6));
    order(1, 250);
    tasks.pass(Duration.ofMinutes(1));
    assertThat(numbers()).containsExactly("1 2");

    tasks.now += Duration.ofDays(1).toMillis();
    tasks.pass(Duration.ofSeconds(1));
    tasks.sweep();
    tasks.finish();
    assertThat(tasks.storedEntries()).isLessThan(10);
  }

  @Test
  void keysTimesAndColumnsMayBePaths() {
    String flow =
        flow(
            "{op: join, with: paid, keys: {o.id: p.order}, time: {o.at: p.at}, after: 1m, columns: [p.card.kind]}");
    String order = "{'o':{'id':1,'at':'%s'}}".formatted(START);
    String payment = "{'p':{'order':1,'at':'%s','card':{'kind':'debit'}}}".formatted(START);
    tasks.publishFlow(flow);
    tasks.send("orders", 0, null, order);
    tasks.send("paid", 0, null, payment);

    assertThat(tasks.values())
        .containsExactly(order.replace("}}", "},'kind':'debit'}"))
        .isEqualTo(OnAFile.runFlow(flow, List.of(List.of(order), List.of(payment))));
  }

  @Test
  void aVersionThatComesLateIsARejectAndStillCountsForLaterRows() {
    tasks.publishFlow(flow(JOIN.formatted("latest: true")));
    tasks.send("paid", 0, null, new Event(1, 1, START).payment());
    order(1, 100);
    tasks.pass(Duration.ofMinutes(1));
    tasks.send("paid", 0, null, new Event(2, 1, START.plusSeconds(50)).payment());
    order(1, 200);
    tasks.pass(Duration.ofMinutes(1));

    assertThat(numbers()).containsExactly("1 1", "1 2");
    assertThat(tasks.openRejects(0).get(0).getWhy().getReason()).contains("gone on without it");
  }

  @ParameterizedTest
  @ValueSource(strings = {"after: 30s, type: full", "latest: true"})
  void stateStaysFlatWithTenTimesTheRecords(String options) {
    long few = mostEntries(options, 500);
    long many = mostEntries(options, 5_000);

    assertThat(many).isLessThan(few * 11 / 10).isGreaterThan(50);
  }

  @Test
  void anEmptyPartitionDoesNotKeepABacklogInTheState() {
    tasks = new Tasks(Map.of("orders", 1, "paid", 2));
    tasks.publishFlow(flow(JOIN.formatted("after: 5s")));
    tasks.readToItsEnd.add("paid/1");
    for (int n = 0; n < 3_000; n++) {
      order(n, n);
      pay(n, n);
      if (n % 20 == 19) {
        tasks.now += 1_000;
        tasks.pass(Duration.ZERO);
      }
    }

    assertThat(tasks.caughtUpTo).isZero();
    assertThat(tasks.written).hasSize(3_000);
    assertThat(tasks.storedEntries()).isLessThan(1_000);
  }

  @Test
  void theLeadingSideIsHeldBackWhileTheOtherIsAtWork() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1s, type: semi")));
    IntStream.range(0, 30_000).forEach(id -> pay(id, id));
    IntStream.range(0, 5).forEach(id -> order(id, id));
    assertThat(tasks.isAhead("paid", 0)).isTrue();
    assertThat(tasks.isAhead("orders", 0)).isFalse();

    tasks.pass(Duration.ZERO);
    tasks.now += 30_000;
    tasks.pass(Duration.ZERO);
    assertThat(tasks.isAhead("paid", 0)).as("the orders may have a backlog").isTrue();
    tasks.readToItsEnd.add("orders/0");
    tasks.pass(Duration.ZERO);
    assertThat(tasks.isAhead("paid", 0)).isFalse();
    order(5, 5);
    assertThat(tasks.isAhead("paid", 0)).isTrue();
    IntStream.range(0, 5).forEach(id -> order(id, 15_000));
    assertThat(tasks.isAhead("paid", 0)).isFalse();
  }

  @Test
  void aJoinedRowKeepsItsKeyAndNothingThatEitherInputHid() {
    tasks.publishFlow(
        flow(
            """
            {op: mask, id: own, column: who}, {op: mask, id: other, input: paid, column: card},
            {op: join, input: own, with: other, type: full, keys: {k: j}, time: {at: when}, after: 5s},
            {op: assert, that: "k != 3"}"""));
    for (int k = 1; k <= 3; k++) {
      tasks.send(
          "orders",
          0,
          "kim@example.org",
          "{'k':%d,'who':'kim@example.org','n':1.50,'at':'%s'}".formatted(k, START));
      tasks.send(
          "paid",
          0,
          "4111111111111111",
          "{'j':%d,'card':'4111111111111111','when':'%s'}".formatted(k * k, START));
    }
    tasks.send("orders", 0, "plain", "{'k':7,'who':null,'at':'%s'}".formatted(START));
    tasks.restartProcess();
    tasks.pass(UNTIL_QUIET);

    assertThat(tasks.values())
        .hasSize(5)
        .anyMatch(row -> row.contains("'n':1.50") && row.contains("'card':'*"));
    assertThat(tasks.toTargets).allMatch(record -> record.key() != null);
    String all =
        tasks.toTargets.stream().map(record -> new String(record.key(), UTF_8)).toList()
            + ""
            + tasks.values()
            + tasks.rejected;
    assertThat(tasks.rejected).hasSize(1);
    assertThat(all).doesNotContain("kim@", "41111");
  }

  @Test
  void aJoinedRowThatALaterStepRejectsIsReplayedFromBelowTheJoin() {
    String join = JOIN.formatted("after: 5s");
    tasks.publishFlow(flow(join + ", {op: assert, that: no > 1}"));
    order(1, 0);
    pay(1, 1);
    tasks.publishFlow(flow(join));
    StoredReject open = tasks.rejectOfWindow(0, 1);
    StoredChoice choice = new StoredChoice(open.getSource().getRow(), 0, null, false);
    tasks.order(0, new StoredSettlement("again", false, 2, Map.of(), List.of(choice)));
    tasks.pass(UNTIL_QUIET);

    assertThat(open.getSource().getTopic()).isEqualTo("step:join");
    assertThat(numbers()).containsExactly("1 1");
  }

  @Test
  void aWiderRangeTakesOverTheRowsThatAreHeld() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1m")));
    order(1, 0);
    tasks.publishFlow(flow(JOIN.formatted("after: 1h")));
    IntStream.range(0, 5).forEach(n -> pay(9, 600));
    tasks.pass(Duration.ofSeconds(15));
    pay(1, 700);

    assertThat(numbers()).containsExactly("1 1");
  }

  @Test
  void aRemovedJoinWritesWhatItHoldsAndLeavesNothing() {
    tasks.publishFlow(flow(JOIN.formatted("after: 1h, columns: [no]")));
    order(1, 0);
    pay(2, 0);
    tasks.pass(Duration.ZERO);
    tasks.publishFlow(flow("{op: select, input: [orders, paid], columns: [id]}"));
    tasks.pass(Duration.ofSeconds(5));

    assertThat(numbers()).containsExactly("1 null");
    assertThat(tasks.storedEntries()).isEqualTo(1);
    assertThat(tasks.isTicking()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"at", "when"})
  void noJoinedRowIsLateForTheWindowsBelow(String time) {
    Random random = new Random(5);
    List<Event> orders = events(random, 400, 20);
    List<Event> payments = events(random, 400, 20);
    String steps =
        JOIN.formatted("type: inner, before: 40s, after: 90s")
            + ", {op: deduplicate, columns: [id, no], within: 1h}"
            + ", {op: aggregate, window: {size: 10s, time: %s, grace: 0s}, values: {n: count(), sum: sum(id + no)}}"
                .formatted(time);
    tasks = new Tasks(Map.of("orders", 3, "paid", 2));
    tasks.publishFlow(flow(steps));
    backlog(orders, payments, random).deliver();
    tasks.pass(Duration.ofSeconds(1));
    int beforeQuiet = tasks.written.size();
    tasks.pass(UNTIL_QUIET);

    assertThat(tasks.rejected).isEmpty();
    assertThat(tasks.values())
        .containsExactlyInAnyOrderElementsOf(OnAFile.runFlow(flow(steps), lines(orders, payments)));
    assertThat(beforeQuiet).isGreaterThan(tasks.written.size() / 2);
  }

  private void agree(
      String join, List<Event> orders, List<Event> payments, List<String> expected, Random random) {
    tasks = new Tasks(Map.of("orders", 3, "paid", 2));
    tasks.publishFlow(flow(join));
    List<String> versions =
        List.of(
            join,
            "{op: deduplicate, column: id, within: 1h}, " + join,
            join + ", {op: deduplicate, within: 1h}");
    backlog(orders, payments, random)
        .deliver(() -> tasks.publishFlow(flow(versions.get(random.nextInt(versions.size())))));
    tasks.pass(UNTIL_QUIET);

    assertThat(expected).hasSizeGreaterThan(30);
    assertThat(onFiles(join, orders, payments)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(tasks.rejected).isEmpty();
    assertThat(numbers()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(tasks.counts().pending()).isZero();
  }

  private Backlog backlog(List<Event> orders, List<Event> payments, Random random) {
    Backlog backlog = new Backlog(tasks, random);
    backlog.spread("orders", 3, lines(orders, payments).get(0));
    backlog.spread("paid", 2, lines(orders, payments).get(1));
    return backlog;
  }

  private long mostEntries(String options, int records) {
    tasks = new Tasks(Map.of("orders", 1, "paid", 1));
    tasks.publishFlow(flow(JOIN.formatted(options)));
    long most = 0;
    for (int n = 0; n < records; n++) {
      tasks.send("orders", 0, null, new Event(n, n % 50, START.plusSeconds(n)).order());
      tasks.send("paid", 0, null, new Event(n, n % 60, START.plusSeconds(n + 3)).payment());
      if (n % 100 == 99) {
        tasks.now += 11_000;
        tasks.pass(Duration.ZERO);
        most = Math.max(most, tasks.storedEntries());
      }
    }
    assertThat(tasks.written).hasSizeGreaterThan(records / 2);
    return most;
  }

  /** A second apart, and up to nine seconds out of order. Whole seconds make the ends count. */
  private static List<Event> events(Random random, int count, int keys) {
    return IntStream.range(0, count)
        .mapToObj(
            n ->
                new Event(
                    n,
                    random.nextInt(25) == 0 ? null : random.nextInt(keys),
                    START.plusSeconds(n - random.nextInt(10))))
        .toList();
  }

  private static List<String> bruteForce(
      String type,
      List<Event> orders,
      List<Event> payments,
      Function<Event, List<Event>> matching) {
    List<String> rows = new ArrayList<>();
    Set<Event> unmatched = new LinkedHashSet<>(payments);
    for (Event order : orders) {
      List<Event> matches = matching.apply(order);
      matches.forEach(unmatched::remove);
      if (matches.isEmpty() ? Set.of("left", "full", "anti").contains(type) : type.equals("semi")) {
        rows.add(order.id + " null");
      } else if (!type.equals("anti")) {
        matches.forEach(each -> rows.add(order.id + " " + each.id));
      }
    }
    if (type.equals("right") || type.equals("full")) {
      unmatched.forEach(each -> rows.add("null " + each.id));
    }
    return rows;
  }

  private static List<String> onFiles(String steps, List<Event> orders, List<Event> payments) {
    return OnAFile.runFlow(flow(steps), lines(orders, payments)).stream()
        .map(JoinsTest::numbersOf)
        .sorted()
        .toList();
  }

  private static List<List<String>> lines(List<Event> orders, List<Event> payments) {
    return List.of(
        orders.stream().map(Event::order).toList(), payments.stream().map(Event::payment).toList());
  }

  private static String flow(String steps) {
    return "{name: flow, sources: {orders: {topic: orders}, paid: {topic: paid}}, steps: [%s], targets: [{topic: out}]}"
        .formatted(steps);
  }

  private void order(int id, long second) {
    tasks.send("orders", 0, null, new Event(id, id, START.plusSeconds(second)).order());
  }

  private void pay(int id, long second) {
    tasks.send("paid", 0, null, new Event(id, id, START.plusSeconds(second)).payment());
  }

  private List<String> numbers() {
    return tasks.values().stream().map(JoinsTest::numbersOf).toList();
  }

  /** The order's number and the payment's. */
  private static String numbersOf(String row) {
    Map<?, ?> columns = (Map<?, ?>) Json.parse(row.replace('\'', '"'));
    return columns.get("id") + " " + columns.get("no");
  }
}
