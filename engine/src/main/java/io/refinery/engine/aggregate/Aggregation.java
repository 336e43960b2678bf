package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.workspace.Workspace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An aggregate during one run: it takes rows to their groups, and leaves the rest to an outlet. */
public final class Aggregation implements WholeAction.Gathering {
  /** What becomes of the rows that go in, and of the groups that come out. */
  interface Outlet {
    /** Deals with a row that has been accepted, and gives what its group should keep of it. */
    byte[] take(Row row, long place);

    void group(Tally.Group group);

    void finish();
  }

  private final Grouping grouping;
  private final Summary summary;
  private final WholeAction.Onward onward;
  private final Outlet outlet;
  private final Tally tally;
  private final @Nullable Sessions sessions;
  private long rows;

  private Aggregation(
      Grouping grouping,
      Summary summary,
      Workspace workspace,
      WholeAction.Onward onward,
      Outlet outlet) {
    this.grouping = grouping;
    this.summary = summary;
    this.onward = onward;
    this.outlet = outlet;
    tally = new Tally(summary.measures(), workspace);
    Window window = grouping.window();
    sessions =
        window == null || window.gap() == null ? null : new Sessions(window.gap(), workspace);
  }

  /** Gives one row for each group. */
  public static WholeAction toRows(Grouping grouping, Summary summary) {
    return (workspace, onward) ->
        new Aggregation(
            grouping,
            summary,
            workspace,
            onward,
            new GroupRows(grouping, summary, workspace, onward));
  }

  /** Passes each row on with its group's values as constants under this name. */
  public static WholeAction toConstants(Grouping grouping, Summary summary, String name) {
    return (workspace, onward) ->
        new Aggregation(
            grouping,
            summary,
            workspace,
            onward,
            new GroupConstants(grouping, summary, name, workspace, onward));
  }

  @Override
  public void add(Row row) {
    Window window = grouping.window();
    Object moment = grouping.moment(row);
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome =
        moment instanceof Failure failure
            ? new Outcome.Rejected(grouping.time().name(), failure.reason())
            : summary.read(row, arguments);
    if (outcome != Outcome.KEEP) {
      onward.pass(row, outcome);
      return;
    }
    long place = rows++;
    byte[] key = grouping.key(row);
    byte[] member = outlet.take(row, place);
    if (window == null || !(moment instanceof Instant instant)) {
      count(key, place, () -> grouping.label(row), arguments, member);
    } else if (sessions != null) {
      ByteSink stored =
          new ByteSink(64).putNumber(place).putBlock(grouping.label(row)).putBlock(member);
      sessions.add(key, instant, Results.write(arguments, stored).toArray());
    } else {
      for (Window.Span span : window.around(instant)) {
        count(
            Grouping.key(key, span),
            place,
            () -> Grouping.label(grouping.label(row), span),
            arguments,
            member);
      }
    }
  }

  @Override
  public void finish() {
    if (sessions != null) {
      sessions.finish(
          (key, span, stored) -> {
            long place = stored.number();
            byte[] label = stored.block();
            byte[] member = stored.block();
            count(
                Grouping.key(key, span),
                place,
                () -> Grouping.label(label, span),
                Results.read(stored),
                member);
          });
    }
    tally.finish(outlet::group);
    outlet.finish();
  }

  private void count(
      byte[] key,
      long place,
      Supplier<byte[]> label,
      List<@Nullable Object> arguments,
      byte[] member) {
    tally.add(key, place, label, arguments);
    if (member.length > 0) {
      tally.addMember(key, member);
    }
  }
}
