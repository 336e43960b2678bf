package io.refinery.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs one peer for many rounds, so that its JVM stays warm as Refinery's service does. The
 * arguments are its name and Kafka Streams settings as {@code key=value}. Three lines of input
 * start a round (its name, source topic and file of products), and the next line stops it.
 */
public final class Peer {
  private Peer() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, String> settings = settingsIn(arguments);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String name = input.readLine(); name != null; name = input.readLine()) {
      Round round = new Round(name, input.readLine(), Path.of(input.readLine()), settings);
      try (AutoCloseable running = start(arguments[0], round)) {
        input.readLine();
      }
      System.out.println("stopped " + name);
    }
    System.exit(0);
  }

  static Map<String, String> settingsIn(String[] arguments) {
    Map<String, String> settings = new HashMap<>();
    for (String argument : arguments) {
      String[] setting = argument.split("=", 2);
      if (setting.length == 2) {
        settings.put(setting[0], setting[1]);
      }
    }
    return settings;
  }

  private static AutoCloseable start(String peer, Round round) throws Exception {
    return switch (peer) {
      case "pass-through" -> StreamsApplications.passThrough(round);
      case "jackson" -> StreamsApplications.handWritten(round);
      case "flink" -> FlinkSql.start(round);
      default -> throw new IllegalArgumentException("there is no peer " + peer);
    };
  }
}
