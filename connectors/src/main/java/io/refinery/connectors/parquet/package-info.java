/** Reads and writes Parquet files. */
package io.refinery.connectors.parquet;
