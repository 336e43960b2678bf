/** Finds damaged values in a table, and proposes steps that repair them. */
package io.refinery.engine.repair;
