/** Steps that mask and pseudonymize. */
package io.refinery.engine.steps.privacy;
