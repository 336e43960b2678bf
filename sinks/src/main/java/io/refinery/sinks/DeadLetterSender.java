package io.refinery.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.Sinks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Passes refused records to the connector's dead letter topic, at least once and in order. */
public final class DeadLetterSender {
  private final @Nullable ErrantRecordReporter reporter;

  public DeadLetterSender(@Nullable ErrantRecordReporter reporter) {
    this.reporter = reporter;
  }

  public boolean haveTopic() {
    return reporter != null;
  }

  /** Returns once they are all in the topic. Without a topic, the first one fails the task. */
  public void send(List<RefusedRecord> refused) {
    List<Future<Void>> sent = new ArrayList<>();
    for (RefusedRecord each : refused) {
      if (reporter == null) {
        throw new DataRefusal(
            "the record %s cannot be written: %s; to pass over such records, set errors.tolerance=all and errors.deadletterqueue.topic.name"
                .formatted(each.place(), each.reason()));
      }
      sent.add(reporter.report(letter(each), new DataRefusal(each.reason())));
    }
    try {
      for (Future<Void> each : sent) {
        each.get();
      }
    } catch (ExecutionException e) {
      throw new ConnectException("the dead letter topic takes no records", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException(e);
    }
  }

  private static SinkRecord letter(RefusedRecord refused) {
    ConnectHeaders headers = new ConnectHeaders();
    add(headers, Sinks.REFUSED_AT, refused.place());
    add(headers, Sinks.COLUMN, refused.column());
    add(headers, Sinks.REASON, refused.reason());
    add(headers, Sinks.ORIGIN, refused.origin());
    add(headers, Sinks.TRACE, refused.trace());
    return new SinkRecord(
        refused.partition().topic(),
        refused.partition().partition(),
        Schema.OPTIONAL_BYTES_SCHEMA,
        refused.key() == null ? null : refused.key().array(),
        Schema.OPTIONAL_BYTES_SCHEMA,
        refused.value() == null ? null : refused.value().array(),
        refused.offset(),
        System.currentTimeMillis(),
        TimestampType.CREATE_TIME,
        headers);
  }

  private static void add(ConnectHeaders headers, String name, @Nullable String text) {
    if (text != null) {
      headers.addBytes(name, text.getBytes(UTF_8));
    }
  }
}
