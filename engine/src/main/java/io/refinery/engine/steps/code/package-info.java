/** Steps that are written as code. */
package io.refinery.engine.steps.code;
