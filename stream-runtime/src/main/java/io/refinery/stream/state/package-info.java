/** The key-value state of a task and its operators. */
package io.refinery.stream.state;
