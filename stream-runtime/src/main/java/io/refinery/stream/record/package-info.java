/** The records that a task reads and writes. */
package io.refinery.stream.record;
