package io.refinery.engine.aggregate;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.ValueCodec;
import java.nio.ByteBuffer;

/** The order in which min or max takes the first value. */
record Extreme(TextOrder texts, boolean descending) implements Measure.Sorting {
  /** The argument, with a failure in place of a text that has no place in the order. */
  Term admit(Term x) {
    return texts == TextOrder.LETTERS || (x.type() != Type.STRING && x.type() != Type.ANY)
        ? x
        : x.map(x.type(), value -> texts.read(value) instanceof Failure failure ? failure : value);
  }

  @Override
  public byte[] key(Object value, long place) {
    Object read = texts.read(value);
    // N/A would beat every number. NA alone may be Namibia.
    boolean missing =
        descending
            && texts == TextOrder.EVIDENT
            && value instanceof String text
            && Conversion.spellsMissing(text)
            && !text.equals("NA");
    ByteSink key = new ByteSink(32);
    OrderKey.write(missing ? null : read instanceof Failure ? value : read, descending, key);
    return key.put(OrderKey.of(place)).toArray();
  }

  /** State outlasts a change of the order, so a stored text takes its place anew. */
  @Override
  public byte[] restored(byte[] key, byte[] value) {
    return ValueCodec.read(new ByteSource(value)) instanceof String text
        ? key(text, ByteBuffer.wrap(key).getLong(key.length - Long.BYTES) ^ Long.MIN_VALUE)
        : key;
  }
}
