/** Shuffles rows between tasks by key, and restores their order. */
package io.refinery.stream.exchange;
