/** Writes rows as JSON that keeps their types, and reads them back. */
package io.refinery.connectors.typed;
