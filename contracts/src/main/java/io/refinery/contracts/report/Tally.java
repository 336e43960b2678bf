package io.refinery.contracts.report;

/** Keeps the {@link Counts} of source records as they are read and end, on a file or a topic. */
public final class Tally {
  private long read;
  private long out;
  private long filtered;
  private long rejected;
  private long missed;

  /** How a record has ended. */
  public enum RecordResult {
    OUT,
    FILTERED,
    REJECTED;

    /** That of a record, by what became of its rows. */
    public static RecordResult of(boolean anyOut, boolean anyRejected) {
      return anyRejected ? REJECTED : anyOut ? OUT : FILTERED;
    }
  }

  public void read(long records) {
    read += records;
  }

  public void end(RecordResult result, long records) {
    switch (result) {
      case OUT -> out += records;
      case FILTERED -> filtered += records;
      case REJECTED -> rejected += records;
    }
  }

  /** A record that had ended one way has now ended another. */
  public void move(RecordResult from, RecordResult to) {
    end(from, -1);
    end(to, 1);
  }

  public void miss(long offsets) {
    missed += offsets;
  }

  public Counts counts() {
    return new Counts(read, out, filtered, rejected, read - out - filtered - rejected, missed);
  }
}
