package io.refinery.connectors.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.RecordSurvey;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of Debezium's events, whose columns are those of the rows in them. */
public final class ChangeSource implements RowSource {
  /** How a dump of a topic spells the tombstone that follows a delete. */
  private static final String TOMBSTONE = "null";

  private static final byte[] NO_PAYLOAD = "{\"schema\":null,\"payload\":null}".getBytes(UTF_8);

  private final RowSource events;
  private final List<TypedColumn> columns;
  private final RowSchema rowSchema;
  private int table;
  private boolean hasSeveralTables;

  /** Takes over the events, and reads them once through. */
  public ChangeSource(RowSource events) {
    this.events = events;
    RecordSurvey survey = new RecordSurvey(ReadOptions.DEFAULTS);
    Map<String, Type> declared = new HashMap<>();
    try (RowCursor cursor = open()) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        if (reading instanceof ChangeEvent change && change.position().table() != 0) {
          hasSeveralTables |= table != 0 && table != change.position().table();
          table = change.position().table();
        }
        if (reading instanceof ChangeEvent change && change.kind() == ChangeEvent.Kind.ROW) {
          survey.add(change);
          for (Column column : Debezium.columnsOf(change)) {
            if (declared.size() < Limits.COLUMNS) {
              declared.merge(column.name(), column.type(), Type::or);
            }
          }
        }
      }
    } catch (RuntimeException e) {
      events.close();
      throw e;
    }
    TypeInference.Result seen = survey.result();
    columns = seen.columns();
    List<Column> typed = new ArrayList<>();
    for (Column column : seen.rowSchema(survey.extent()).columns()) {
      Type type = declared.getOrDefault(column.name(), Type.ANY);
      typed.add(type == Type.ANY ? column.asTypedByRecord() : new Column(column.name(), type));
    }
    rowSchema = new RowSchema(typed, survey.extent());
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return columns;
  }

  /** What was found out about the envelopes says nothing of the rows. */
  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public RowCursor open() {
    RowCursor cursor = events.open();
    Debezium debezium = new Debezium();
    return new RowCursor() {
      @Override
      public @Nullable Reading next() {
        Reading reading = cursor.next();
        if (reading instanceof Reading.Unreadable && cursor.text().strip().equals(TOMBSTONE)) {
          reading = new JsonRowReader().read(NO_PAYLOAD);
        }
        return reading == null ? null : unwrap(reading, debezium);
      }

      @Override
      public String text() {
        return cursor.text();
      }

      @Override
      public void close() {
        cursor.close();
      }
    };
  }

  @Override
  public @Nullable Location locate(long row) {
    return events.locate(row);
  }

  @Override
  public FieldsReader reader() {
    FieldsReader reader = events.reader();
    Debezium debezium = new Debezium();
    return record -> unwrap(reader.read(record), debezium);
  }

  private Reading unwrap(Reading reading, Debezium debezium) {
    Reading unwrapped = debezium.unwrap(reading);
    return hasSeveralTables
            && unwrapped instanceof ChangeEvent change
            && change.kind() == ChangeEvent.Kind.TRUNCATE
        ? Event.refused(
            change.event(),
            "one of the file's several tables was truncated, and a target would lose the rows of all; run each table's events on their own")
        : unwrapped;
  }

  @Override
  public String asItCame(Fields record) {
    return events.asItCame(((ChangeEvent) record).event());
  }

  @Override
  public void close() {
    events.close();
  }
}
