/** The Kafka Connect worker that runs the sinks. */
package io.refinery.local.connect;
