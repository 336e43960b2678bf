/** Rows, their schemas, and the records that they came from. */
package io.refinery.engine.row;
