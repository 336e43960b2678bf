/**
 * Rows in batches, column by column, as bytes and primitives. It is the quick way for everyday
 * values: a row that holds anything else is set aside, and goes on as a {@code Row}.
 */
package io.refinery.engine.batch;
