/** Turns a topic's records into rows and back. */
package io.refinery.stream.format;
