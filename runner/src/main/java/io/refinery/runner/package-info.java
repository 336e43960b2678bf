/** Runs a flow to the end of its input. */
package io.refinery.runner;
