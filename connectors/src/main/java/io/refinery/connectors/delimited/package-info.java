/** Reads and writes CSV and TSV, and finds a file's layout. */
package io.refinery.connectors.delimited;
