package io.refinery.engine.json;

import static io.refinery.engine.value.JsonScanner.OFFSETS;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Reading.Unreadable;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.JsonDecoder;
import io.refinery.engine.value.JsonScanner;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads records that are each one JSON object in UTF-8. */
public final class JsonRowReader implements FieldsReader {
  private final JsonScanner scanner = new JsonScanner();
  private final ByteSink names = new ByteSink(256);
  private final ShapeCache shapes = new ShapeCache();
  private final PerShape<Optional<String>> repeatedName = new PerShape<>(JsonRowReader::repeated);

  private @Nullable JsonFields last;

  @Override
  public Reading read(byte[] record) {
    JsonFields alike = last == null ? null : last.readLike(record, scanner);
    if (alike != null) {
      return alike;
    }
    Reading reading = readAnew(withoutByteOrderMark(record));
    last = reading instanceof JsonFields fields && fields.shape().size() > 0 ? fields : last;
    return reading;
  }

  /** Gives JSON that has just been read the type that its schema or its envelope names. */
  public static Reading typed(Reading reading, RecordType type) {
    if (reading instanceof JsonFields fields) {
      fields.setType(type);
    } else if (reading instanceof ListRecords.ListFields list) {
      list.setType(type);
    }
    return reading;
  }

  private Reading readAnew(byte[] json) {
    Failure fault = scanner.scan(json);
    if (fault != null) {
      return new Unreadable(fault.reason());
    } else if (!isObject(json)) {
      return new Unreadable("valid JSON, but not an object with named fields");
    }
    int[] members = scanner.members();
    if (members.length > Limits.COLUMNS * OFFSETS) {
      return new Unreadable("it has more fields than the limit of " + Limits.COLUMNS);
    }
    names.clear();
    for (int i = 0; i < members.length; i += OFFSETS) {
      names.put(json, members[i], members[i + 1]);
    }
    Shape shape = shapes.of(names, () -> shape(json, members));
    // Taking either value would lose the other, and keeping both would let one past every step.
    Optional<String> repeated = repeatedName.of(shape);
    return repeated.isPresent()
        ? new Unreadable("the field " + Values.quote(repeated.get()) + " occurs twice")
        : new JsonFields(json, members, shape, scanner.sawSpace(), scanner.sawEscape());
  }

  private static byte[] withoutByteOrderMark(byte[] json) {
    boolean marked =
        json.length > 2
            && json[0] == (byte) 0xEF
            && json[1] == (byte) 0xBB
            && json[2] == (byte) 0xBF;
    return marked ? Arrays.copyOfRange(json, 3, json.length) : json;
  }

  private static boolean isObject(byte[] json) {
    int at = 0;
    while (JsonScanner.isSpace(json[at])) {
      at++;
    }
    return json[at] == '{';
  }

  private static Shape shape(byte[] json, int[] members) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < members.length; i += OFFSETS) {
      names.add(JsonDecoder.decodeText(json, members[i]));
    }
    return Shape.of(names);
  }

  private static Optional<String> repeated(Shape shape) {
    Set<String> seen = new HashSet<>();
    return shape.names().stream().filter(name -> !seen.add(name)).findFirst();
  }
}
