/** Steps that nest, flatten and reshape rows. */
package io.refinery.engine.steps.structure;
