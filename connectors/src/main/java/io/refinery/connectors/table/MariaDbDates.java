package io.refinery.connectors.table;

import java.util.Calendar;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/**
 * Gives MariaDB's dates and times as they are stored. The driver's own readers fail on 2026-00-00,
 * turn .012 seconds into .12, and shift a time that this machine's clocks skip. The driver loads
 * this class as a service.
 */
public final class MariaDbDates implements Codec<MariaDbDates.Stored> {
  private static final int DATE_BYTES = 4;
  private static final int SIGN_AND_DAYS_BYTES = 5;
  private static final int CLOCK_BYTES = 3;

  /** A date, a time or both, in MariaDB's spelling. */
  public record Stored(String text) {}

  @Override
  public String className() {
    return Stored.class.getName();
  }

  @Override
  public boolean canDecode(ColumnDecoder column, Class<?> type) {
    return type == Stored.class;
  }

  @Override
  public Stored decodeText(
      ReadableByteBuf in, MutableInt length, ColumnDecoder column, Calendar zone, Context context) {
    return new Stored(in.readAscii(length.get()));
  }

  /** The server leaves out the parts at the end that are zero. */
  @Override
  public Stored decodeBinary(
      ReadableByteBuf in, MutableInt length, ColumnDecoder column, Calendar zone, Context context) {
    StringBuilder text = new StringBuilder();
    int bytes = length.get();
    if (column.getType() == DataType.TIME) {
      text.append(bytes > 0 && in.readByte() != 0 ? "-" : "");
      int days = bytes > 0 ? in.readInt() : 0;
      clock(text, days, in, bytes - SIGN_AND_DAYS_BYTES);
    } else {
      digits(text, bytes > 0 ? in.readUnsignedShort() : 0, 4);
      digits(text.append('-'), bytes > 0 ? in.readByte() : 0, 2);
      digits(text.append('-'), bytes > 0 ? in.readByte() : 0, 2);
      if (column.getType() == DataType.DATETIME || column.getType() == DataType.TIMESTAMP) {
        clock(text.append(' '), 0, in, bytes - DATE_BYTES);
      }
    }
    return new Stored(text.toString());
  }

  private static void clock(StringBuilder text, int days, ReadableByteBuf in, int bytes) {
    digits(text, 24 * days + (bytes > 0 ? in.readByte() : 0), 2);
    digits(text.append(':'), bytes > 0 ? in.readByte() : 0, 2);
    digits(text.append(':'), bytes > 0 ? in.readByte() : 0, 2);
    if (bytes > CLOCK_BYTES) {
      digits(text.append('.'), in.readInt(), 6);
    }
  }

  private static void digits(StringBuilder text, int number, int width) {
    String digits = Integer.toString(number);
    text.append("0".repeat(Math.max(0, width - digits.length()))).append(digits);
  }

  @Override
  public boolean canEncode(Object value) {
    return false;
  }

  @Override
  public void encodeText(Writer out, Context context, Object value, Calendar zone, Long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void encodeBinary(Writer out, Context context, Object value, Calendar zone, Long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getApproximateTextProtocolLength(Object value, Long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getBinaryEncodeType() {
    throw new UnsupportedOperationException();
  }
}
