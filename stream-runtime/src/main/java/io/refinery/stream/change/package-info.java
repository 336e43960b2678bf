/** Passes the deletes and truncations of a change stream on to targets. */
package io.refinery.stream.change;
