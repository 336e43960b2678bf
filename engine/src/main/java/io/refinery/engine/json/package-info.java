/** Reads a JSON record as a row, and writes a row as JSON. */
package io.refinery.engine.json;
