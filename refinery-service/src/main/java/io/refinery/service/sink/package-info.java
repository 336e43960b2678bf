/** Keeps a Kafka Connect connector running for each table or file target. */
package io.refinery.service.sink;
