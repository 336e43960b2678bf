package io.refinery.stream.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record for a target, the rejects or the shuffle.
 *
 * @param partition null where the key picks it; it is taken modulo the topic's count as it is sent
 */
@SuppressWarnings("ArrayRecordComponent")
public // Never compared, and a copy would cost every record.
record OutputRecord(
    String topic,
    @Nullable Integer partition,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers) {}
