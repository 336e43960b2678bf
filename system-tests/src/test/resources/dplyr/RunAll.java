import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Does `refinery run` for many flows in one JVM. Each line of a file is one run's arguments. */
public final class RunAll {
  public static void main(String[] file) throws IOException {
    for (String line : Files.readAllLines(Path.of(file[0]))) {
      String[] arguments = line.split("\t");
      try (PrintWriter log = new PrintWriter(arguments[1] + ".log", StandardCharsets.UTF_8)) {
        Refinery.execute(log, log, arguments);
      }
    }
    System.exit(0);
  }
}
