package io.refinery.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** The command that the variable {@code HELM} names, run on the chart. */
final class Helm {
  private Helm() {}

  static String lint(String values) {
    return run(List.of("lint", "--strict"), values);
  }

  static String render(String release, String values, String... changes) {
    List<String> arguments = new ArrayList<>(List.of("template", release));
    for (String change : changes) {
      arguments.add("--set=" + change);
    }
    return run(arguments, values);
  }

  /** Gives its output, or throws all that it said. */
  private static String run(List<String> arguments, String values) {
    List<String> command = new ArrayList<>(List.of(System.getenv("HELM")));
    command.addAll(arguments);
    command.addAll(List.of("../helm", "--namespace=data", "--kube-version=1.33.0"));
    command.add("--values=src/test/resources/" + values + ".yaml");
    File errors = new File("target/helm.log");
    try {
      Process helm = new ProcessBuilder(command).redirectError(errors).start();
      String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
      if (helm.onExit().join().exitValue() != 0) {
        throw new IllegalArgumentException(output + Files.readString(errors.toPath()));
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
