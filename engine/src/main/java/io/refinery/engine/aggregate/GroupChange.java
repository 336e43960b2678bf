package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import java.util.List;

/**
 * What one event changes in one group. It travels as a row.
 *
 * @param isFollowed whether the same event has more for the group, so that its figures are not due
 */
record GroupChange(Bytes group, List<Contribution> out, List<Contribution> in, boolean isFollowed) {
  private static final Shape SHAPE = Shape.of(List.of("\0group change"));

  /** A row that is of no change event only ever adds to its group. */
  static GroupChange of(Row row) {
    Contribution own = Contribution.of(row);
    if (own != null) {
      return new GroupChange(own.group(), List.of(), List.of(own), false);
    }
    ByteSource in = new ByteSource(((Bytes) requireNonNull(row.get(0))).array());
    return new GroupChange(
        new Bytes(in.block()), Contribution.readAll(in), Contribution.readAll(in), in.next() == 1);
  }

  Row toRow(Origin origin) {
    ByteSink all = new ByteSink(128).putBlock(group.array());
    Contribution.writeAll(in, Contribution.writeAll(out, all)).put(isFollowed ? 1 : 0);
    return Row.of(SHAPE, List.of(new Bytes(all.toArray())), origin);
  }
}
