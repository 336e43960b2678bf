/** Keeps files in folders and in S3 buckets. */
package io.refinery.connectors.store;
