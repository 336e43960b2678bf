/** Builds the graph of what reads and writes what. */
package io.refinery.service.lineage;
