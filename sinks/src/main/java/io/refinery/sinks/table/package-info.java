/** The sink that writes tables. */
package io.refinery.sinks.table;
