/** Kafka clients and background threads, for both services. */
package io.refinery.service.cluster;
