/** Rows that come inside the envelopes of Kafka Connect and CloudEvents. */
package io.refinery.connectors.envelope;
