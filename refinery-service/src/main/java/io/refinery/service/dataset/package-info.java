/** Stores datasets in Kafka, and loads them for flows and jobs. */
package io.refinery.service.dataset;
