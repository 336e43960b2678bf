package io.refinery.stream.format;

import io.refinery.connectors.registry.WireReader;
import io.refinery.stream.record.Header;
import java.util.List;

/** The headers in which a record may name its schemas, in place of a prefix. */
public final class SchemaHeaders {
  private SchemaHeaders() {}

  /** The value with its schema's id in front, if it has one. */
  public static byte[] framedValue(byte[] value, List<Header> headers) {
    return WireReader.framed(value, Header.last(headers, WireReader.VALUE_HEADER));
  }

  public static byte[] framedKey(byte[] key, List<Header> headers) {
    return WireReader.framed(key, Header.last(headers, WireReader.KEY_HEADER));
  }
}
