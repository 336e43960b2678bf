/** Steps that order, choose and compare rows. */
package io.refinery.engine.steps.rows;
