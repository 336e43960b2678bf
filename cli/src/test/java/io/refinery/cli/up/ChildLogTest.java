package io.refinery.cli.up;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildLogTest {
  @TempDir Path folder;

  @Test
  void givesTheDeepestCauseWithoutTheWordThatScriptsWaitFor() throws IOException {
    assertThat(
            causeOf(
                """
                org.apache.kafka.common.KafkaException: Socket server failed to bind
                \tat kafka.network.Acceptor.open(SocketServer.scala:1)
                Caused by: java.lang.RuntimeException: Unable to start
                Caused by: java.net.BindException: Address already in use
                \t... 3 more
                """))
        .isEqualTo("Address in use");
  }

  @Test
  void givesTheLastLineWhenThereIsNoStackTrace() throws IOException {
    assertThat(causeOf("starting\nInvalid maximum heap size: -Xmx4z\n\n"))
        .isEqualTo("Invalid maximum heap size: -Xmx4z");
  }

  @Test
  void neverBlamesWhatAnEarlierRunLogged() throws IOException {
    assertThat(causeOf("")).isEqualTo("it logged nothing");
  }

  private String causeOf(String logged) throws IOException {
    Path file = Files.writeString(folder.resolve("broker.log"), "Caused by: an earlier run\n");
    ChildLog log = ChildLog.continuing(file);
    Files.writeString(file, logged, APPEND);
    return log.cause();
  }
}
