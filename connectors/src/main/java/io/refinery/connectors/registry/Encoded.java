package io.refinery.connectors.registry;

import io.refinery.engine.plan.Reject;
import io.refinery.engine.value.Bytes;

/** What came of writing a row or a key: its bytes, or why it has none. */
public sealed interface Encoded {
  record Framed(Bytes bytes) implements Encoded {}

  record Unfit(Reject reject) implements Encoded {}
}
