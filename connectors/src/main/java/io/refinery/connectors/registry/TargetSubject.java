package io.refinery.connectors.registry;

import io.refinery.contracts.flow.Target;
import java.util.Objects;

/** Where the schemas of a topic target are kept, and how they may change. */
record TargetSubject(Target target) {
  String topic() {
    return Objects.requireNonNull(target.topic());
  }

  String values() {
    return topic() + "-value";
  }

  String keys() {
    return topic() + "-key";
  }

  boolean addsColumns() {
    return target.onNewColumn() == Target.OnNewColumn.ADD;
  }

  boolean ignoresColumns() {
    return target.onNewColumn() == Target.OnNewColumn.IGNORE;
  }
}
