/** Names, creates and reads a flow's topics. */
package io.refinery.stream.kafka.topic;
