/** Steps that convert, parse and format values. */
package io.refinery.engine.steps.types;
