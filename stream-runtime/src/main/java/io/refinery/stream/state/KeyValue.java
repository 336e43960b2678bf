package io.refinery.stream.state;

/** An entry of a store. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every entry.
public record KeyValue(byte[] key, byte[] value) {}
