/** The programs that Refinery is timed beside. */
package io.refinery.peer;
