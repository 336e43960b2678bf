import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** Does `refinery run` for many flows in one JVM. Each line of input is one run's arguments. */
public final class RunAll {
  public static void main(String[] unused) throws IOException {
    for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
      String[] arguments = line.split("\t");
      try (PrintWriter log = new PrintWriter(arguments[1] + ".log", StandardCharsets.UTF_8)) {
        Refinery.execute(log, log, arguments);
      }
    }
    System.exit(0);
  }
}
