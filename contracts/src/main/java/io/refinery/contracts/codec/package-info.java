/** Encodes the records that Refinery stores in Kafka. */
package io.refinery.contracts.codec;
