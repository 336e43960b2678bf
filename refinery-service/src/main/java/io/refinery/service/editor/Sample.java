package io.refinery.service.editor;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Heading;
import io.refinery.engine.value.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Records of a source, in its order.
 *
 * @param whole whether the source has no others
 */
record Sample(Heading heading, List<Line> lines, boolean whole, List<String> notes) {

  /** Gives the fields of a row that a step has parked, without the source's own reader. */
  FieldsReader reader() {
    Map<Bytes, Fields> known = new HashMap<>();
    return bytes -> {
      if (known.isEmpty()) {
        lines.stream()
            .flatMap(line -> Stream.ofNullable(line.row().fields()))
            .forEach(fields -> known.put(new Bytes(fields.bytes()), fields));
      }
      return Objects.requireNonNull(known.get(new Bytes(bytes)));
    };
  }
}
