/** Keeps statistics by the hour in Kafka Streams state stores. */
package io.refinery.profiles.store;
