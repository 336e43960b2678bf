/** Reads the committed counts and positions of a flow. */
package io.refinery.stream.kafka.ledger;
