/** Replays rejected records, and reprocesses ranges of a source. */
package io.refinery.stream.replay;
