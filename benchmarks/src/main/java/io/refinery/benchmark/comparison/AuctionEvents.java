package io.refinery.benchmark.comparison;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Nexmark's people, auctions and bids as JSON, one for each millisecond. Of every 50 events, one is
 * a person, three are auctions and 46 are bids.
 */
final class AuctionEvents {
  /** All of them fall on one day. */
  static final int MOST = 50_000_000;

  private static final long START = Instant.parse("2025-01-01T07:59:30Z").toEpochMilli();
  private static final int CYCLE = 50;
  private static final int AUCTIONS_IN_CYCLE = 3;
  private static final int FIRST_ID = 1_000;
  private static final int ACTIVE_PEOPLE = 1_000;
  private static final int OPEN_AUCTIONS = 100;

  /** An event may name a person or an auction that is up to this many ahead of the newest. */
  private static final int LEAD = 10;

  /** One id in this many is hot, until the next such id has come. */
  private static final int HOT_EVERY = 100;

  private static final int PERSON_BYTES = 200;
  private static final int AUCTION_BYTES = 500;
  private static final int BID_BYTES = 100;
  private static final int COLD_CHANNELS = 10_000;
  private static final List<String> HOT_CHANNELS = List.of("Apple", "Google", "Facebook", "Baidu");
  private static final List<String> STATES = List.of("AZ", "CA", "ID", "OR", "WA", "WY");

  private final SplittableRandom random;
  private final List<String> names;
  private final List<String> cities;
  private final List<String> channels;
  private long number;
  private long people;
  private long auctions;

  /** The id is the person's, or that of the auction which the event is about. */
  record Event(long id, String json) {}

  AuctionEvents(long seed) {
    random = new SplittableRandom(seed);
    names = IntStream.range(0, 100).mapToObj(n -> letters(5) + " " + letters(6)).toList();
    cities = IntStream.range(0, 10).mapToObj(n -> letters(8)).toList();
    channels =
        IntStream.range(0, HOT_CHANNELS.size() + COLD_CHANNELS).mapToObj(this::channel).toList();
  }

  /** An event of each kind that joins no other, and is late enough to close every window. */
  static List<String> closing() {
    long sent = START + Duration.ofDays(2).toMillis();
    AuctionEvents events = new AuctionEvents(0);
    return List.of(
        events.person(sent, -1).json(),
        events.auction(sent, -2, -3).json(),
        events.bid(sent, -4, -5).json());
  }

  Event next() {
    long sent = START + number;
    long turn = number++ % CYCLE;
    if (turn == 0) {
      return person(sent, FIRST_ID + people++);
    } else if (turn <= AUCTIONS_IN_CYCLE) {
      return auction(sent, FIRST_ID + auctions++, choose(people, ACTIVE_PEOPLE, 0.75, 0));
    }
    return bid(
        sent, choose(auctions, OPEN_AUCTIONS, 0.5, 0), choose(people, ACTIVE_PEOPLE, 0.75, 1));
  }

  /** The hot id with this chance, or else any of the newest. Hot sellers and bidders differ. */
  private long choose(long made, int newest, double hot, int offset) {
    return FIRST_ID
        + (random.nextDouble() < hot
            ? (made - 1) / HOT_EVERY * HOT_EVERY + offset
            : random.nextLong(Math.max(0, made - newest), made + LEAD));
  }

  private Event person(long sent, long id) {
    String name = any(names);
    String email = letters(7) + "@" + letters(5) + ".example";
    String card = String.valueOf(random.nextLong(1_000_000_000_000_000L, 9_999_999_999_999_999L));
    String city = any(cities);
    String fields =
        "\"id\":%d,\"name\":\"%s\",\"email\":\"%s\",\"card\":\"%s\",\"city\":\"%s\",\"state\":\"%s\""
            .formatted(id, name, email, card, city, any(STATES));
    int used = Long.BYTES + (name + email + card + city).length() + 2;
    return event(id, "person", sent, fields, PERSON_BYTES - used);
  }

  /** On average it lasts until a hundred more have opened. */
  private Event auction(long sent, long id, long seller) {
    String item = letters(random.nextInt(3, 20));
    String description = letters(random.nextInt(3, 100));
    long opening = price();
    long lasts = 1 + random.nextLong(2L * OPEN_AUCTIONS * CYCLE / AUCTIONS_IN_CYCLE);
    String fields =
        "\"id\":%d,\"item\":\"%s\",\"description\":\"%s\",\"opening\":%d,\"reserve\":%d,\"expires\":%d,\"seller\":%d,\"category\":%d"
            .formatted(
                id,
                item,
                description,
                opening,
                opening + price(),
                sent + lasts,
                seller,
                random.nextInt(10, 15));
    int used = 6 * Long.BYTES + item.length() + description.length();
    return event(id, "auction", sent, fields, AUCTION_BYTES - used);
  }

  private Event bid(long sent, long auction, long bidder) {
    int hot = HOT_CHANNELS.size();
    int channel = random.nextBoolean() ? random.nextInt(hot) : random.nextInt(hot, channels.size());
    String fields =
        "\"auction\":" + auction + ",\"bidder\":" + bidder + ",\"price\":" + price() + ",";
    return event(auction, "bid", sent, fields + channels.get(channel), BID_BYTES - 4 * Long.BYTES);
  }

  private Event event(long id, String kind, long sent, String fields, int padding) {
    String extra = letters(random.nextInt(padding * 4 / 5, padding * 6 / 5 + 1));
    return new Event(
        id,
        "{\"kind\":\""
            + kind
            + "\",\"sent\":"
            + sent
            + ","
            + fields
            + ",\"extra\":\""
            + extra
            + "\"}");
  }

  /** A channel's two fields. Nine in ten of the cold ones have their id in the address. */
  private String channel(int index) {
    boolean isHot = index < HOT_CHANNELS.size();
    return "\"channel\":\"%s\",\"url\":\"https://auctions.example/%s/%s/%s/item.htm?query=1%s\""
        .formatted(
            isHot ? HOT_CHANNELS.get(index) : "channel-" + index,
            letters(4),
            letters(4),
            letters(4),
            isHot || random.nextInt(10) == 0 ? "" : "&channel_id=" + index);
  }

  /** In cents, spread evenly over six orders of magnitude. */
  private long price() {
    return Math.round(100 * StrictMath.pow(10, random.nextDouble(6)));
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String letters(int count) {
    char[] letters = new char[count];
    for (int i = 0; i < count; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }
}
