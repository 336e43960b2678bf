/** Holds datasets and their indexes, for joins and lookups. */
package io.refinery.engine.dataset;
