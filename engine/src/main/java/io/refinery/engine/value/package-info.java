/** Parses, compares, converts and encodes single values. */
package io.refinery.engine.value;
