/** The consumer and producer that a flow's application uses. */
package io.refinery.stream.kafka.client;
