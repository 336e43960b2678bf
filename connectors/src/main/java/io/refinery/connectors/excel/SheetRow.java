package io.refinery.connectors.excel;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a sheet that shows something.
 *
 * @param cells from the area's first column up to the last that is filled
 * @param fault why the row cannot be read, if it cannot
 */
record SheetRow(int number, List<@Nullable Object> cells, @Nullable String fault) {
  static SheetRow decode(byte[] record) {
    ByteSource in = new ByteSource(record);
    int number = in.count();
    String fault = (String) ValueCodec.read(in);
    List<@Nullable Object> cells = new ArrayList<>();
    while (in.hasMore()) {
      cells.add(ValueCodec.read(in));
    }
    return new SheetRow(number, cells, fault);
  }

  ByteSink encode() {
    ByteSink out = new ByteSink(256).putNumber(number);
    ValueCodec.write(fault, out);
    cells.forEach(cell -> ValueCodec.write(cell, out));
    return out;
  }

  @Nullable Object cell(int column) {
    return column < cells.size() ? cells.get(column) : null;
  }

  /** A cell as text. A sheet's timestamps are in no zone, and {@code convert} can give them one. */
  @Nullable String text(int column) {
    Object value = cell(column);
    if (value instanceof Instant instant) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
    }
    return value == null ? null : Values.text(value);
  }
}
