/** Many files as one table: folders and patterns to read, and partitioned folders to write. */
package io.refinery.connectors.folder;
