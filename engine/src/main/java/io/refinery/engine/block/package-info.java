/** Expands blocks, the reusable groups of steps, into a flow. */
package io.refinery.engine.block;
