/** Writes the topic targets of a run, whose input has an end. */
package io.refinery.stream.kafka.backfill;
