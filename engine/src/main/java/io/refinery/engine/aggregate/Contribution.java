package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one row gives the figures of its group.
 *
 * @param content the group's label, and the argument of each measure
 */
record Contribution(Bytes group, Bytes content) {
  /** No name in a flow or a header holds this character. */
  private static final Slot OWN = new Slot("\0contribution");

  /** Leaves a row nothing but its contribution, or rejects it. */
  static RowAction noting(Grouping grouping, Summary summary) {
    RowAction narrowing =
        RowAction.reshaping(shape -> shape.pick(new int[] {shape.find(OWN.name())}));
    return row -> {
      List<@Nullable Object> arguments = new ArrayList<>();
      Outcome outcome = summary.read(row, arguments);
      if (outcome == Outcome.KEEP) {
        ByteSink content = Results.write(arguments, new ByteSink(64).putBlock(grouping.label(row)));
        Contribution own =
            new Contribution(new Bytes(grouping.key(row)), new Bytes(content.toArray()));
        OWN.set(row, new Bytes(own.write(new ByteSink(96)).toArray()));
        return narrowing.apply(row);
      }
      return outcome;
    };
  }

  /** Null for a row that has none noted. */
  static @Nullable Contribution of(Row row) {
    return OWN.get(row) instanceof Bytes noted ? read(new ByteSource(noted.array())) : null;
  }

  static Contribution read(ByteSource in) {
    return new Contribution(new Bytes(in.block()), new Bytes(in.block()));
  }

  static List<Contribution> readAll(ByteSource in) {
    List<Contribution> all = new ArrayList<>(1);
    for (int left = in.count(); left > 0; left--) {
      all.add(read(in));
    }
    return all;
  }

  static ByteSink writeAll(List<Contribution> all, ByteSink out) {
    out.putNumber(all.size());
    all.forEach(each -> each.write(out));
    return out;
  }

  ByteSink write(ByteSink out) {
    return out.putBlock(group.array()).putBlock(content.array());
  }

  byte[] label() {
    return new ByteSource(content.array()).block();
  }

  List<@Nullable Object> arguments() {
    ByteSource in = new ByteSource(content.array());
    in.block();
    return Results.read(in);
  }
}
