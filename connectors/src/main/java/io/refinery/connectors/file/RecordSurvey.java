package io.refinery.connectors.file;

import io.refinery.connectors.RowCursor;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers the fields of every record, in the order in which they first appear. */
public final class RecordSurvey {
  private final TypeInference inference;
  private final Map<String, Tally> tallies = new HashMap<>();
  private final PerShape<List<Optional<Tally>>> byShape =
      new PerShape<>(shape -> shape.names().stream().map(this::tally).toList());
  private final ContentsSurvey contents = new ContentsSurvey();
  private boolean complete = true;
  private long records;

  public RecordSurvey(ReadOptions options) {
    inference = new TypeInference(options, TypeInference.Input.TYPED);
  }

  public long records() {
    return records;
  }

  /** Goes through the rest of a cursor's records. */
  public void addAll(RowCursor cursor) {
    for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
      if (reading instanceof Fields fields) {
        add(fields);
      }
    }
  }

  public void add(Fields record) {
    records++;
    List<Optional<Tally>> columns = byShape.of(record.shape());
    for (int field = 0; field < columns.size(); field++) {
      Tally tally = columns.get(field).orElse(null);
      Object value = record.value(field);
      if (tally != null && value instanceof String text) {
        tally.add(text);
      } else if (tally != null && value != null) {
        tally.addTyped(Values.typeOf(value));
        contents.add(record.shape().name(field), value);
      }
    }
  }

  public TypeInference.Result result() {
    return inference.result();
  }

  /** The schema with what the records held inside their objects and lists. */
  public RowSchema withContents(RowSchema rowSchema) {
    return contents.describe(rowSchema, RowSchema.Extent.COMPLETE);
  }

  /** A file without a record says nothing against any name. */
  public RowSchema.Extent extent() {
    return complete && !tallies.isEmpty() ? RowSchema.Extent.COMPLETE : RowSchema.Extent.OPEN;
  }

  private Optional<Tally> tally(String name) {
    if (tallies.size() == Limits.COLUMNS && !tallies.containsKey(name)) {
      complete = false;
      return Optional.empty();
    }
    return Optional.of(tallies.computeIfAbsent(name, inference::column));
  }
}
