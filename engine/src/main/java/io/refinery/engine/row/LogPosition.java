package io.refinery.engine.row;

/**
 * Where a change stands in its database. Each part is 0 if the event does not say.
 *
 * @param table tells the table from others whose events share the topic
 * @param time of its transaction, in milliseconds
 * @param log grows along the database's log
 */
public record LogPosition(int table, long time, long log) {
  /** Compares by the first thing that both say, and in which they differ. Gives 0 if by none. */
  public int compareInLog(LogPosition other) {
    if (time > 0 && other.time > 0 && time != other.time) {
      return Long.compare(time, other.time);
    }
    return log > 0 && other.log > 0 ? Long.compare(log, other.log) : 0;
  }
}
