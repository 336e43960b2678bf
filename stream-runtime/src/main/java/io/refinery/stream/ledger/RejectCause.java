package io.refinery.stream.ledger;

import io.refinery.contracts.stored.stream.StoredReason;

/** A step, and the kind of reason for which it rejected. */
public record RejectCause(String step, String kind) {
  static String keyOf(StoredReason why) {
    return RejectKind.of(why.getStep(), why.getReason()).word() + ":" + why.getStep();
  }

  static RejectCause ofKey(String key) {
    int colon = key.indexOf(':');
    return new RejectCause(key.substring(colon + 1), key.substring(0, colon));
  }
}
