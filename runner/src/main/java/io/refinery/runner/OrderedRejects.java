package io.refinery.runner;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.plan.Branch;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import io.refinery.runner.RejectSink.Rejected;
import java.util.Arrays;
import java.util.List;

/** Holds rejects until the end, as a step that holds rows back rejects them after later ones. */
final class OrderedRejects {
  private final Sorter byRow;

  OrderedRejects(Workspace workspace) {
    byRow = workspace.sorter();
  }

  void add(Rejected rejected) {
    Reject reject = rejected.reject();
    ByteSink value =
        new ByteSink(rejected.record().length() + 128)
            .putNumber(rejected.source())
            .putNumber(rejected.row());
    Arrays.asList(
            rejected.branch().skipped(),
            reject.step(),
            reject.column(),
            reject.reason(),
            rejected.record())
        .forEach(part -> ValueCodec.write(part, value));
    boolean isLast = rejected.row() == RejectSink.NO_ROW;
    byRow.add(
        new ByteSink(24)
            .put(OrderKey.of(isLast ? Long.MAX_VALUE : rejected.source()))
            .put(OrderKey.of(rejected.row()))
            .toArray(),
        value.toArray());
  }

  /** In the order of the sources and their rows. */
  void passTo(RejectSink sink) {
    for (Cursor cursor = byRow.read(); cursor.hasEntry(); cursor.advance()) {
      ByteSource value = new ByteSource(cursor.value());
      sink.add(
          new Rejected(
              value.count(),
              value.number(),
              new Branch(
                  ((List<?>) requireNonNull(ValueCodec.read(value)))
                      .stream().map(String::valueOf).toList()),
              new Reject(
                  ValueCodec.readText(value),
                  (String) ValueCodec.read(value),
                  ValueCodec.readText(value)),
              ValueCodec.readText(value)));
    }
    byRow.close();
  }
}
