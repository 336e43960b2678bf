package io.refinery.stream.state;

/**
 * Each kind of state in a task's store. Its keys begin with its own prefix, which is stored, and so
 * never changes and is never used for another kind.
 */
public enum StateName {
  // Rows on their way.
  PENDING_INPUT('h'),
  REORDERED_ROWS('l'),
  ENDING_RECORD('R'),

  // Operators. Each key goes on with the id of its operator's state.
  OPERATOR_VALUES('s'),
  OPERATOR_SLOTS('u'),
  OPERATOR_BLOBS('v'),
  OPERATOR_SORTED('y'),
  TIMERS('w'),
  SECOND_INPUT_TIMERS('W'),
  EXPIRY_TIMERS('z'),
  WATERMARK_HOLDS('H'),

  // Time.
  WATERMARKS('X'),
  MIGRATED_WINDOW_CLOCKS('x'),

  // Rejects and replays.
  REPLAYED_RECORDS('A'),
  REPLAYED_ROWS('P'),
  REPLAY_RECEIPTS('Q'),
  REWINDS('B'),
  SINK_REFUSALS('Z'),
  LAST_WRITES_TO_TOPICS('N'),
  LAST_WRITES_TO_TABLES('T'),

  // Change streams.
  WRITTEN_KEYS('K'),
  KEYS_OF_ROWS('F'),
  TRUNCATIONS('E'),
  LAST_CHANGES('C'),
  ORDERED_TOPICS('D'),

  OBSERVATIONS('O');

  final byte prefix;

  StateName(char prefix) {
    this.prefix = (byte) prefix;
  }

  byte[] prefixed(byte[] key) {
    byte[] stored = new byte[1 + key.length];
    stored[0] = prefix;
    System.arraycopy(key, 0, stored, 1, key.length);
    return stored;
  }
}
