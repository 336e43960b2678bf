/** Hides a column's values in the row, its key and its headers. */
package io.refinery.engine.privacy;
