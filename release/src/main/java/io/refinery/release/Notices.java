package io.refinery.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Joins the lists that license-maven-plugin and Vite have made from libraries' own metadata. */
final class Notices {
  private static final List<String> PROGRAMS =
      List.of("cli", "local-servers", "sinks", "refinery-service", "profile-service");

  private Notices() {}

  static String of(Path checkout) throws IOException {
    Set<String> libraries = new TreeSet<>();
    for (String program : PROGRAMS) {
      Files.readAllLines(checkout.resolve(program + "/target/THIRD-PARTY.txt")).stream()
          .map(String::strip)
          .filter(line -> line.startsWith("("))
          .forEach(line -> libraries.add("- " + line));
    }
    return """
        # Third-party notices

        Refinery comes with these Java libraries, each under the licences in brackets before its \
        name. Their jars keep the licence and notice files that their makers put in them. The only \
        change to any is that native code for other platforms has been left out.

        %s

        %s"""
        .formatted(
            String.join("\n", libraries),
            Files.readString(checkout.resolve("studio/target/classes/studio/third-party.md")));
  }
}
