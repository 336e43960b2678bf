/** Reads the profiled topics, and computes their statistics. */
package io.refinery.profiles.read;
