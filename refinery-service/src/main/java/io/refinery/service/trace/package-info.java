/** Tells what a flow did to one record, by running it again and holding that to what Kafka has. */
package io.refinery.service.trace;
