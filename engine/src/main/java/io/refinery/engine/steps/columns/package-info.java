/** Steps that copy, drop, move and rename columns. */
package io.refinery.engine.steps.columns;
