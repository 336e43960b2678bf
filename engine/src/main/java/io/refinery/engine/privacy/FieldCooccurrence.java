package io.refinery.engine.privacy;

/**
 * How often each field stood beside a hidden column, with a value of its own, in the first records.
 */
final class FieldCooccurrence {
  private static final int FIRST_RECORDS = 1_000;
  private static final String RECORDS = "records";

  /** Fewer may be odd ones, however few records there have been. */
  private static final int FEWEST_RECORDS = 3;

  /** An optional field is usual if one record in so many has it. */
  private static final int ONE_IN = 10;

  private final Observations.Subject counts;
  private final Observations.Subject inFirstRecord;
  private final Observations.Subject progress;

  FieldCooccurrence(String column, Observations observations) {
    counts = observations.about("fields beside " + column);
    inFirstRecord = observations.about("first fields beside " + column);
    progress = observations.about("records with " + column);
  }

  int records() {
    return progress.get(RECORDS);
  }

  boolean areSettled() {
    return records() >= FIRST_RECORDS;
  }

  void addRecord(Iterable<String> fields) {
    boolean isFirst = records() == 0;
    for (String field : fields) {
      counts.count(field, 1, 0, FIRST_RECORDS);
      if (isFirst) {
        inFirstRecord.add(field);
      }
    }
    progress.count(RECORDS, 1, 0, FIRST_RECORDS);
  }

  boolean wasSeen(String field) {
    return counts.has(field);
  }

  boolean isUsual(String field) {
    int count = counts.get(field);
    return count >= FEWEST_RECORDS
        ? count * ONE_IN >= records()
        : count * 2 >= records() && inFirstRecord.has(field);
  }
}
