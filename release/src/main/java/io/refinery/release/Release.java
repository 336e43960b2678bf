package io.refinery.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the archives. Its arguments are the checkout, the version, and platforms with commas. */
public final class Release {
  /** Each part stands where a checkout has it, so that one launcher serves both. */
  private static final List<String> PARTS =
      List.of(
          "refinery",
          "docs",
          "examples",
          "helm",
          "cli/target/refinery.jar",
          "cli/target/lib",
          "local-servers/target/local-servers.jar",
          "local-servers/target/lib",
          "sinks/target/refinery-sinks-plugin",
          "refinery-service/target/quarkus-app",
          "profile-service/target/quarkus-app");

  private static final Pattern LEFT_BY_EXAMPLES =
      Pattern.compile("examples/.*(/target/|\\.refinery/|\\.clean\\.).*");

  private Release() {}

  public static void main(String[] arguments) throws IOException {
    Path checkout = Path.of(arguments[0]).toRealPath();
    for (String platform : arguments[2].split(",", -1)) {
      pack(checkout, "refinery-" + arguments[1], Platform.labelled(platform));
    }
  }

  private static void pack(Path checkout, String name, Platform platform) throws IOException {
    Path file = checkout.resolve("release/target/" + name + "-" + platform + ".tar.gz");
    try (Archive archive = new Archive(file, name)) {
      archive.add("THIRD-PARTY.md", Notices.of(checkout).getBytes(UTF_8), false);
      archive.add("PLATFORM", (platform + "\n").getBytes(UTF_8), false);
      for (Path part : partsOf(checkout)) {
        for (Path each : filesUnder(part)) {
          String path = checkout.relativize(each).toString();
          if (!LEFT_BY_EXAMPLES.matcher(path).matches()) {
            byte[] content =
                path.endsWith(".jar")
                    ? NativeLibraries.keepOnly(platform, each)
                    : Files.readAllBytes(each);
            archive.add(path, content, Files.isExecutable(each));
          }
        }
      }
    }
    System.out.printf("%s: %d MB%n", file, Files.size(file) / 1_000_000);
  }

  private static List<Path> partsOf(Path checkout) throws IOException {
    try (Stream<Path> top = Files.list(checkout)) {
      return Stream.concat(
              top.filter(file -> file.toString().endsWith(".md")).sorted(),
              PARTS.stream().map(checkout::resolve))
          .toList();
    }
  }

  private static List<Path> filesUnder(Path part) throws IOException {
    try (Stream<Path> paths = Files.walk(part)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
