package io.refinery.connectors.envelope;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.debezium.ChangeSource;
import io.refinery.connectors.file.RecordSurvey;
import io.refinery.contracts.flow.Envelope;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A file of envelopes, whose columns are those of the rows in them. */
public final class EnvelopeSource implements RowSource {
  private final RowSource events;
  private final Supplier<UnaryOperator<Reading>> unwrappers;
  private final List<TypedColumn> columns;
  private final RowSchema rowSchema;

  private EnvelopeSource(RowSource events, Supplier<UnaryOperator<Reading>> unwrappers) {
    this.events = events;
    this.unwrappers = unwrappers;
    RecordSurvey survey = new RecordSurvey(ReadOptions.DEFAULTS);
    try (RowCursor cursor = open()) {
      survey.addAll(cursor);
    } catch (RuntimeException e) {
      events.close();
      throw e;
    }
    TypeInference.Result seen = survey.result();
    columns = seen.columns();
    rowSchema =
        new RowSchema(
            seen.rowSchema(survey.extent()).columns().stream()
                .map(Column::asTypedByRecord)
                .toList(),
            survey.extent());
  }

  /** Takes over the events, and reads them once through. */
  public static RowSource of(RowSource events, Envelope envelope) {
    return switch (envelope) {
      case DEBEZIUM -> new ChangeSource(events);
      case CONNECT -> new EnvelopeSource(events, () -> new ConnectEnvelope()::unwrap);
      case CLOUDEVENTS ->
          new EnvelopeSource(events, () -> new CloudEvents(new JsonRowReader())::unwrap);
    };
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
    UnaryOperator<Reading> unwrapper = unwrappers.get();
    return new RowCursor() {
      private @Nullable Reading event;

      @Override
      public @Nullable Reading next() {
        event = cursor.next();
        return event == null ? null : unwrapper.apply(event);
      }

      @Override
      public String text() {
        return event instanceof Fields whole ? events.asItCame(whole) : cursor.text();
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
    UnaryOperator<Reading> unwrapper = unwrappers.get();
    return record -> unwrapper.apply(reader.read(record));
  }

  @Override
  public String asItCame(Fields record) {
    return events.asItCame(((Payload) record).event());
  }

  @Override
  public void close() {
    events.close();
  }
}
