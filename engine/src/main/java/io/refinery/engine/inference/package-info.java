/** Infers the types of columns from their text. */
package io.refinery.engine.inference;
