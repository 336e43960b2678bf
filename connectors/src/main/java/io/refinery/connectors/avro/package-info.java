/** Turns Avro records into rows and back, and derives schemas from rows. */
package io.refinery.connectors.avro;
