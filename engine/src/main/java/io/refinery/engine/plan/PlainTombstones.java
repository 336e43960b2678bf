package io.refinery.engine.plan;

import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.KeyFinder.Found;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a tombstone deletes, on a topic whose records are no change events. */
final class PlainTombstones {
  private final List<KeyFinder> targets;
  private final HiddenColumns hidden;

  /** For each topic with a {@code key} that is made from one of the source's columns. */
  private final Map<KeyFinder, KeyColumn> keyColumns = new HashMap<>();

  /** For those of them whose key is a path into that column, in a flow that hides something. */
  private final Map<KeyFinder, KeyColumn> keyPaths = new HashMap<>();

  private final Map<List<?>, KeyColumn> observed = new HashMap<>();

  PlainTombstones(List<KeyFinder> targets, HiddenColumns hidden) {
    this.targets = targets;
    this.hidden = hidden;
    for (KeyFinder target : targets) {
      String column = isRekeyedTopic(target) ? target.onlyColumn() : null;
      if (column != null) {
        keyColumns.put(target, keyColumn(column, List.of()));
        if (!hidden.isEmpty() && !target.key().members().isEmpty()) {
          keyPaths.put(target, keyColumn(column, target.key().members()));
        }
      }
    }
  }

  private KeyColumn keyColumn(String column, List<String> members) {
    return observed.computeIfAbsent(
        List.of(column, members), name -> new KeyColumn(column, members, hidden.observations()));
  }

  boolean isObservant() {
    return !keyColumns.isEmpty();
  }

  /**
   * The column or path that the target's key is made from, if records show that it is their key
   * too.
   */
  @Nullable String sourceKeyOf(KeyFinder target) {
    KeyColumn column = keyColumnOf(target);
    return column != null && column.isTheKey() ? column.name() : null;
  }

  private @Nullable KeyColumn keyColumnOf(KeyFinder target) {
    KeyColumn path = keyPaths.get(target);
    return path != null && path.isTheKey() ? path : keyColumns.get(target);
  }

  /** Takes note of a source row, and says whether more are wanted. */
  boolean observe(Row row) {
    boolean wanted = false;
    for (KeyColumn column : observed.values()) {
      wanted |= column.observe(row);
    }
    return wanted;
  }

  void apply(Origin origin, RowListener listener) {
    Row row = Row.of(Shape.EMPTY, List.of(), origin);
    String undecided = targets.isEmpty() ? null : hidden.undecidedFor(origin);
    if (undecided != null && !targets.stream().allMatch(target -> target.key().isTable())) {
      String reason =
          "no row has shown yet whether keys hold the hidden column %s; replay this delete once one has";
      listener.rejected(
          row, new Reject(Reject.SOURCE, null, reason.formatted(Values.quote(undecided))));
      return;
    }
    boolean keyIsHidden = !hidden.isEmpty() && hidden.ofDelete(null, origin).key() != null;
    List<Deletion> deletions = new ArrayList<>();
    Reject missed = null;
    for (KeyFinder target : targets) {
      Found found = find(target, origin, keyIsHidden);
      Unknown unknown = found.unknown();
      if (unknown == null) {
        deletions.addAll(found.deletions());
      } else if (target.key().isTable()) {
        listener.rejected(row, target.key().reject(unknown));
        return;
      } else if (keyIsHidden && target.key().target().filtered() != Target.Filtered.KEEP) {
        // Such a key stands for a person, who must not stay behind without a word.
        missed = target.key().reject(unknown);
      }
    }
    if (!deletions.isEmpty()) {
      listener.deleted(row, deletions);
    }
    if (missed != null) {
      listener.rejected(row, missed);
    } else if (deletions.isEmpty()) {
      listener.filtered(row);
    }
  }

  private Found find(KeyFinder target, Origin origin, boolean keyIsHidden) {
    if (target.key().isTheRecords()) {
      return new Found(Set.of(new Deletion(target.key().place(), null)), null);
    }
    Object key = target.key().isTable() ? origin.key() : origin.decodedKey();
    boolean isOneValue = key != null && !(key instanceof Map);
    KeyColumn column = keyColumnOf(target);
    Found found =
        column == null ? target.ofKey(key, origin) : target.ofKey(key, origin, column::valueFor);
    if (column != null && isOneValue && !(keyIsHidden ? column.mayBeTheKey() : column.isTheKey())) {
      return lacking(target);
    } else if (keyIsHidden && isOneValue && shows(found, key)) {
      return lacking(target);
    }
    return isRekeyedTopic(target) && target.isConstant(found) ? lacking(target) : found;
  }

  private static Found lacking(KeyFinder target) {
    String column = target.onlyColumn();
    return Found.not(
        column == null
            ? new Unknown.OutOfReach("something other than the record's key")
            : Unknown.Lacking.of(column));
  }

  /** A hidden key that comes through the steps unchanged was taken for the wrong column. */
  private static boolean shows(Found found, @Nullable Object key) {
    String text = key == null ? "" : Values.text(key);
    for (Deletion deletion : found.deletions()) {
      Object made = deletion.key();
      Iterable<?> parts =
          made instanceof Map<?, ?> columns ? columns.values() : Stream.ofNullable(made).toList();
      for (Object part : parts) {
        if (Values.text(part).equalsIgnoreCase(text)
            || (text.indexOf('@') > 0 && Values.text(part).contains(text))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isRekeyedTopic(KeyFinder target) {
    return !target.key().isTable() && !target.key().isTheRecords();
  }
}
