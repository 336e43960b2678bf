/** The Kafka broker that {@code refinery up} starts. */
package io.refinery.local.broker;
