package io.refinery.service.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.logging.json.runtime.JsonFormatter;
import io.refinery.contracts.UnavailableException;
import java.io.IOException;
import java.util.Set;
import java.util.logging.Level;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.streams.errors.StreamsException;
import org.jboss.logmanager.ExtLogRecord;
import org.jboss.logmanager.formatters.StructuredFormatter;
import org.junit.jupiter.api.Test;

class RedactingLogFilterTest {
  private static final String RECORD = "{\"card\": x4111}";

  @Test
  void logsWhereAParserBrokeButNotWhatItRead() throws IOException {
    Throwable parser = catchThrowable(() -> new ObjectMapper().readTree(RECORD));
    Throwable thrown =
        new StreamsException(new UnavailableException("away: " + parser.getMessage(), parser));
    thrown.addSuppressed(new IllegalStateException(RECORD));
    assertThat(thrown).hasMessageContaining("x4111");

    JsonNode line = logged("flow", thrown);

    assertThat(line.toString()).doesNotContain("x4111");
    assertThat(line.path("message").asText()).isEqualTo("It broke");
    assertThat(line.path("stackTrace").asText())
        .contains("StreamsException", "Caused by: com.fasterxml.jackson.core.JsonParseException")
        .contains("logsWhereAParserBrokeButNotWhatItRead");
  }

  @Test
  void keepsWhatKafkaSaysOfItself() throws IOException {
    Throwable thrown = new StreamsException(RECORD, new TopicAuthorizationException(Set.of("t")));
    assertThat(logged("flow", thrown).toString())
        .contains("Not authorized to access topics: [t]")
        .doesNotContain("x4111");
  }

  @Test
  void keepsWhyTheServiceDidNotStart() throws IOException {
    Throwable thrown = new IllegalArgumentException("the URL is wrong");
    assertThat(logged("io.quarkus.runtime.Application", thrown).toString())
        .contains("the URL is wrong");
  }

  @Test
  void endsOnCausesThatGoRound() throws IOException {
    Throwable first = new IllegalStateException(RECORD);
    first.initCause(new IllegalStateException(RECORD, first));
    assertThat(logged("flow", first).toString()).doesNotContain("x4111");
  }

  private static JsonNode logged(String logger, Throwable thrown) throws IOException {
    ExtLogRecord entry = new ExtLogRecord(Level.SEVERE, "It broke", logger);
    entry.setLoggerName(logger);
    entry.setThrown(thrown);
    assertThat(new RedactingLogFilter().isLoggable(entry)).isTrue();
    JsonFormatter formatter = new JsonFormatter();
    formatter.setExceptionOutputType(StructuredFormatter.ExceptionOutputType.FORMATTED);
    return new ObjectMapper().readTree(formatter.format(entry));
  }
}
