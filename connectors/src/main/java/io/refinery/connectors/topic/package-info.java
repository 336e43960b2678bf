/** The value of a topic's record in any format, and what its bytes look like. */
package io.refinery.connectors.topic;
