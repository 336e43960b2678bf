package io.refinery.connectors.envelope;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unwraps CloudEvents in structured mode, where each is one JSON object. One serves one thread. */
public final class CloudEvents {
  private static final List<String> REQUIRED = List.of("specversion", "id", "source", "type");
  private static final String DATA = "data";
  private static final String BINARY_DATA = "data_base64";

  private final ShapeCache shapes = new ShapeCache();
  private final FieldsReader binaryData;

  /** The reader is for the bytes of {@code data_base64}. */
  public CloudEvents(FieldsReader binaryData) {
    this.binaryData = binaryData;
  }

  public Reading unwrap(Reading reading) {
    if (!(reading instanceof Fields record)) {
      return reading;
    }
    Map<String, @Nullable Object> event = new Row(record, new Origin.Numbered(1)).toObject();
    for (String attribute : REQUIRED) {
      if (event.get(attribute) == null) {
        return new Reading.Unreadable("not a CloudEvent, as it has no " + Values.quote(attribute));
      }
    }
    Object data = event.get(DATA);
    if (event.get(BINARY_DATA) != null) {
      if (!(Conversion.to(Type.BYTES).apply(event.get(BINARY_DATA)) instanceof Bytes bytes)) {
        return new Reading.Unreadable("its " + BINARY_DATA + " is not Base64");
      }
      Reading inner = binaryData.read(bytes.array());
      if (!(inner instanceof Fields fields)) {
        return inner;
      }
      List<Map<String, @Nullable Object>> rows =
          fields.rows(new Origin.Numbered(1)).stream().map(Row::toObject).toList();
      data = fields.isList() ? rows : rows.get(0);
    }
    return Payload.of(record, data, DATA, String.valueOf(event.get("type")), shapes);
  }

  /** All of an event but its data, as text. */
  public static Map<String, String> attributes(Fields event) {
    Map<String, String> attributes = new LinkedHashMap<>();
    for (int field = 0; field < event.shape().size(); field++) {
      String name = event.shape().name(field);
      Object value = name.equals(DATA) || name.equals(BINARY_DATA) ? null : event.value(field);
      if (value != null) {
        attributes.put(name, Values.text(value));
      }
    }
    return attributes;
  }
}
