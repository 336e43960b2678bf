/** Generates and tracks watermarks. */
package io.refinery.stream.time;
