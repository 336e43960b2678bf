/** What the Kafka Connect sinks share: settings, offsets and refused records. */
package io.refinery.sinks;
