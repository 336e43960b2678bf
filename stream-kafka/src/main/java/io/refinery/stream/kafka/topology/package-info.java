/** A flow's Kafka Streams topology, processor and stores. */
package io.refinery.stream.kafka.topology;
