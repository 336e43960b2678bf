package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.ChangeOperator;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.OrderKey;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The first half of an aggregate of change events. It remembers what each row of the table has
 * given the figures, so that an event takes back just that, whatever it says of its old row and
 * however the steps above have been edited since. A row is known by its record's key, or else by
 * all of its values.
 */
public final class CountedRows implements ChangeOperator {
  private static final Shape SHAPE = Shape.of(List.of("\0table change"));
  private static final String ROWS = "rows";

  /** The rejected events that later ones have made stale. */
  private static final String SUPERSEDED = "superseded";

  private static final String NO_KEY = "; its record has no key to find the row by";

  private final String fingerprint;

  private enum Kind {
    REPLACE,
    ADD,
    REMOVE,
    REMOVE_IF_THERE
  }

  /** The contributions of a removal are those that the same event goes on to add. */
  @SuppressWarnings("EnumOrdinal") // Kinds are only ever added at the end.
  private record Change(
      Bytes identity, Kind kind, boolean wasRejected, List<Contribution> contributions) {
    static Change of(Row row) {
      ByteSource in = new ByteSource(((Bytes) requireNonNull(row.get(0))).array());
      return new Change(
          new Bytes(in.block()),
          Kind.values()[in.next()],
          in.next() == 1,
          Contribution.readAll(in));
    }

    /** One that may be rejected keeps its record, for the reject to show. */
    Row toRow(Row record) {
      ByteSink out =
          new ByteSink(128).putBlock(identity.array()).put(kind.ordinal()).put(wasRejected ? 1 : 0);
      Bytes change = new Bytes(Contribution.writeAll(contributions, out).toArray());
      if (kind != Kind.REMOVE) {
        return Row.of(SHAPE, List.of(change), record.origin());
      }
      Row row = record.blank(SHAPE);
      row.set(0, change);
      return row;
    }

    boolean removes() {
      return kind == Kind.REMOVE || kind == Kind.REMOVE_IF_THERE;
    }
  }

  public CountedRows(Grouping grouping, Summary summary) {
    fingerprint = "rows of " + grouping.fingerprint() + " " + summary.figures();
  }

  /** The action that must come just before this one. */
  public static RowAction preparing(Grouping grouping, Summary summary) {
    return Contribution.noting(grouping, summary);
  }

  @Override
  public String fingerprint() {
    return fingerprint;
  }

  @Override
  public Outcome ofEvent(
      Row record, @Nullable ChangeEvent event, List<Row> reached, boolean wasRejected) {
    Origin origin = record.origin();
    List<Contribution> own =
        reached.stream().map(row -> requireNonNull(Contribution.of(row))).toList();
    List<Change> changes = new ArrayList<>(2);
    Object key = origin.key();
    if (event != null && event.kind() == ChangeEvent.Kind.TRUNCATE) {
      return new Outcome.Rejected(
          null,
          "the table was emptied, and its rows are still in this step's figures; reprocess from after this event");
    } else if (event != null && event.kind() == ChangeEvent.Kind.SIGNAL) {
      return new Outcome.Rows(List.of());
    } else if (key != null) {
      changes.add(new Change(identity(origin, key), Kind.REPLACE, wasRejected, own));
    } else if (event != null) {
      boolean deletes = event.kind() == ChangeEvent.Kind.DELETE;
      if (deletes || event.isUpdate()) {
        Row before = event.before(origin);
        if (before == null) {
          return new Outcome.Rejected(null, "the event does not say what its row held" + NO_KEY);
        }
        // An old row that is whole, and was never seen, is from before the first event.
        Fields former = requireNonNull(before.fields());
        boolean isWhole = !deletes && former.shape().size() >= event.shape().size();
        changes.add(
            new Change(
                identity(origin, valuesOf(former)),
                isWhole ? Kind.REMOVE_IF_THERE : Kind.REMOVE,
                false,
                own));
      }
      if (!deletes) {
        changes.add(new Change(identity(origin, valuesOf(event)), Kind.ADD, wasRejected, own));
      }
    }
    return new Outcome.Rows(changes.stream().map(change -> change.toRow(record)).toList());
  }

  @Override
  public byte @Nullable [] key(Row row, int input) {
    return Contribution.of(row) == null ? Change.of(row).identity.array() : null;
  }

  @Override
  public Outcome process(Row row, int input, OperatorContext context) {
    Change change = Change.of(row);
    long number = row.origin().row();
    SortedState rows = context.sorted(ROWS);
    List<SortedState.Entry> found =
        change.kind != Kind.ADD
            ? rows.first(1)
            : context.isReplay() ? rows.between(number, number, 1) : List.of();
    SortedState.Entry old = found.isEmpty() ? null : found.get(0);
    if (context.isReplay() && isStale(change, number, old, context)) {
      return Outcome.DROP;
    } else if (old == null && change.kind == Kind.REMOVE) {
      return new Outcome.Rejected(
          null, "the event's old row is not among those that were counted" + NO_KEY);
    }
    List<Contribution> before = List.of();
    if (old != null) {
      ByteSource stored = new ByteSource(old.value());
      if (stored.next() == 1 && numberOf(old) != number) {
        context.sorted(SUPERSEDED).put(OrderKey.of(numberOf(old)), new byte[0]);
      }
      before = Contribution.readAll(stored);
      rows.put(old.key(), null);
    }
    if (change.kind == Kind.ADD
        || (!change.removes() && (change.wasRejected || !change.contributions.isEmpty()))) {
      rows.put(
          new ByteSink(16)
              .put(OrderKey.of(number))
              .put(OrderKey.of(context.nextNumber()))
              .toArray(),
          Contribution.writeAll(
                  change.contributions, new ByteSink(96).put(change.wasRejected ? 1 : 0))
              .toArray());
    }
    return byGroup(before, change, row.origin());
  }

  /** A replay must not bring back a row that a later event has changed, nor remove one twice. */
  private static boolean isStale(
      Change change, long number, SortedState.@Nullable Entry old, OperatorContext context) {
    return change.removes()
        || (old != null && numberOf(old) > number)
        || context.sorted(SUPERSEDED).get(OrderKey.of(number)) != null;
  }

  private static Outcome byGroup(List<Contribution> before, Change change, Origin origin) {
    Map<Bytes, GroupChange> groups = new LinkedHashMap<>();
    Set<Bytes> followed =
        change.removes()
            ? change.contributions.stream().map(Contribution::group).collect(Collectors.toSet())
            : Set.of();
    Function<Contribution, GroupChange> groupOf =
        each ->
            groups.computeIfAbsent(
                each.group(),
                group ->
                    new GroupChange(
                        group, new ArrayList<>(), new ArrayList<>(), followed.contains(group)));
    before.forEach(each -> groupOf.apply(each).out().add(each));
    if (!change.removes()) {
      change.contributions.forEach(each -> groupOf.apply(each).in().add(each));
    }
    return new Outcome.Rows(groups.values().stream().map(group -> group.toRow(origin)).toList());
  }

  private static long numberOf(SortedState.Entry entry) {
    return ByteBuffer.wrap(entry.key()).getLong() ^ Long.MIN_VALUE;
  }

  private static Bytes identity(Origin origin, Object name) {
    Origin.Position position = origin.position();
    String topic = position == null ? null : position.topic();
    // An edit may change a source's place, which only files have to go by.
    return new Bytes(
        Keys.of(
            Arrays.asList(topic == null ? (Object) (long) origin.source() : topic, name), false));
  }

  private static Map<String, Object> valuesOf(Fields image) {
    Map<String, Object> values = new HashMap<>();
    for (int field = 0; field < image.shape().size(); field++) {
      Object value = image.value(field);
      if (value != null) {
        values.put(image.shape().name(field), value);
      }
    }
    return values;
  }
}
