/** Reads and writes the tables of databases. */
package io.refinery.connectors.table;
