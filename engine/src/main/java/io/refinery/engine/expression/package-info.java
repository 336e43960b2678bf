/** Parses and compiles expressions, and completes them in the editor. */
package io.refinery.engine.expression;
