/** Steps that combine rows with another input: joins, unions and validation. */
package io.refinery.engine.steps.reference;
