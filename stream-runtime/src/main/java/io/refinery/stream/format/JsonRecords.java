package io.refinery.stream.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.KeyFormat;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as JSON objects, and keys as text or JSON. */
public final class JsonRecords implements RecordFormats {
  @Override
  public SourceReader reader(StreamSource source) {
    return new JsonSource(new JsonRowReader(), source.definition().keyFormat());
  }

  @Override
  public TargetWriter writer(StreamTarget target, RowSchema rowSchema) {
    return new JsonTarget(new JsonRowWriter(), target.definition().keyFormat());
  }

  private record JsonSource(JsonRowReader rows, KeyFormat keyFormat) implements SourceReader {
    @Override
    public Reading value(byte[] value, List<Header> headers) {
      return rows.read(value);
    }

    @Override
    public @Nullable Object key(byte[] key, List<Header> headers) {
      String text = new String(key, UTF_8);
      return keyFormat == KeyFormat.JSON ? Json.parse(text) : text;
    }

    @Override
    public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
      return PlainKeys.encode(replacement, key, keyFormat == KeyFormat.JSON);
    }
  }

  private record JsonTarget(JsonRowWriter rows, KeyFormat keyFormat) implements TargetWriter {
    @Override
    public @Nullable Reject value(Row row, List<Header> headers, ByteSink out) {
      rows.write(row, out);
      return null;
    }

    @Override
    public @Nullable Reject key(Object key, List<Header> headers, ByteSink out) {
      if (keyFormat == KeyFormat.JSON) {
        Json.write(key, out);
      } else {
        out.put(Values.text(key).getBytes(UTF_8));
      }
      return null;
    }
  }
}
