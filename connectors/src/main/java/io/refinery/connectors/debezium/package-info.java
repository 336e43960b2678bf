/** Reads Debezium's change events. */
package io.refinery.connectors.debezium;
