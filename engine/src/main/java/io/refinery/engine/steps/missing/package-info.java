/** Steps that fill or remove missing values. */
package io.refinery.engine.steps.missing;
