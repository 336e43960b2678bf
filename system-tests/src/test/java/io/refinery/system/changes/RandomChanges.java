package io.refinery.system.changes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Statements that each change one row of a table like the guide's customers. No two rows have one
 * code at a time, but there are few codes, so that each soon passes to another row.
 */
final class RandomChanges {
  private static final int CODES = 3_000;
  private static final String LARGE =
      "(SELECT string_agg(md5(n::text || '%d'), '') FROM generate_series(1, 100) n)";

  private record Customer(long id, int code) {}

  private final Random random;
  private final List<Customer> rows = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final Map<String, Integer> made = new TreeMap<>();
  private long lastId;

  RandomChanges(long seed) {
    random = new Random(seed);
  }

  /** How many there have been of each kind. */
  Map<String, Integer> made() {
    return made;
  }

  /** In each statement, TABLE_ stands for the table's name. */
  String next() {
    int kind = random.nextInt(100);
    if (rows.isEmpty() || (kind < 25 && rows.size() < CODES - 10)) {
      return insert();
    }
    int place = random.nextInt(rows.size());
    Customer row = rows.get(place);
    if (kind < 40) {
      rows.set(place, rows.get(rows.size() - 1));
      rows.remove(rows.size() - 1);
      taken.clear(row.code);
      return counted("deletes", "DELETE FROM TABLE_ WHERE id = " + row.id);
    } else if (kind < 50) {
      rows.set(place, new Customer(++lastId, row.code));
      return update("changes of primary key", row, "id = " + lastId);
    } else if (kind < 60) {
      int code = takeCode();
      taken.clear(row.code);
      rows.set(place, new Customer(row.id, code));
      return update("changes of code", row, "code = " + spelt(code));
    } else if (kind < 70) {
      return update("updates", row, "active = NOT active");
    }
    return update("updates", row, "(name, balance, born, seen) = (" + values() + ")");
  }

  String insert() {
    Customer row = new Customer(++lastId, takeCode());
    rows.add(row);
    String notes = random.nextInt(20) == 0 ? LARGE.formatted(row.id) : orNull("'short'");
    return counted(
        "inserts",
        "INSERT INTO TABLE_ (id, code, active, name, balance, born, seen, notes) VALUES (%d, %s, %b, %s, %s)"
            .formatted(row.id, spelt(row.code), random.nextInt(5) > 0, values(), notes));
  }

  String truncate() {
    rows.clear();
    taken.clear();
    return counted("truncations", "TRUNCATE TABLE_");
  }

  private String update(String kind, Customer row, String assignment) {
    return counted(kind, "UPDATE TABLE_ SET " + assignment + " WHERE id = " + row.id);
  }

  private String values() {
    return String.join(
        ", ",
        orNull("'  Zoë O''Neill " + random.nextInt(1_000) + " '"),
        orNull(random.nextInt() + " / 100.0"),
        orNull("date '1900-01-01' + " + random.nextInt(45_000)),
        orNull("to_timestamp(" + random.nextInt() + ".123456)"));
  }

  private String orNull(String value) {
    return random.nextInt(10) == 0 ? "NULL" : value;
  }

  private int takeCode() {
    int code = taken.nextClearBit(random.nextInt(CODES));
    code = code < CODES ? code : taken.nextClearBit(0);
    taken.set(code);
    return code;
  }

  private String spelt(int code) {
    return "'" + " ".repeat(random.nextInt(3)) + "K" + code + " ".repeat(random.nextInt(3)) + "'";
  }

  private String counted(String kind, String statement) {
    made.merge(kind, 1, Integer::sum);
    return statement;
  }
}
