/** Answers a query by merging stored statistics. */
package io.refinery.profiles.query;
