/** Decides which instances run each flow, and shares what they say of it. */
package io.refinery.stream.kafka.placement;
