package io.refinery.engine.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cells as bytes: {@link ValueCodec}'s format, with three more tags that keep untouched JSON as it
 * came. This is a stored format: a tag never changes.
 */
public final class CellCodec {
  private CellCodec() {}

  public static void write(@Nullable Object cell, ByteSink out) {
    RawJson raw = RawJson.behind(cell);
    if (raw != null) {
      ByteSink json = new ByteSink(raw.length());
      raw.copy(json);
      out.put('r').putBlock(json.toArray());
    } else if (cell instanceof ObjectValue object) {
      out.put('o').putNumber(object.size());
      for (int i = 0; i < object.size(); i++) {
        ValueCodec.write(object.names().get(i), out);
        write(object.cell(i), out);
      }
    } else if (cell instanceof ListValue list) {
      out.put('l').putNumber(list.size());
      ListValue.cellsOf(list).forEach(item -> write(item, out));
    } else {
      ValueCodec.write(cell, out);
    }
  }

  public static @Nullable Object read(ByteSource in) {
    int tag = in.next();
    if (tag == 'r') {
      byte[] json = in.block();
      return new RawJson(json, 0, json.length, false);
    } else if (tag != 'o' && tag != 'l') {
      return ValueCodec.read(tag, in);
    }
    List<String> names = new ArrayList<>();
    @Nullable Object[] cells = new Object[in.count()];
    for (int i = 0; i < cells.length; i++) {
      if (tag == 'o') {
        names.add(ValueCodec.readText(in));
      }
      cells[i] = read(in);
    }
    return tag == 'o' ? ObjectValue.of(names, cells) : ListValue.of(Arrays.asList(cells));
  }
}
