/** Steps that summarize groups of rows. */
package io.refinery.engine.steps.aggregate;
