package io.refinery.engine.row;

/**
 * Where a change stands in its database. Each part is 0 if the event does not say.
 *
 * @param table tells the table from others whose events share the topic
 * @param time of its transaction, in milliseconds
 * @param log grows along the database's log
 */
public record LogPosition(int table, long time, long log) {}
