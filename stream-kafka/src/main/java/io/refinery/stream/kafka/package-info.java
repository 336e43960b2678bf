/** Runs and supervises each flow as a Kafka Streams application. */
package io.refinery.stream.kafka;
