package io.refinery.cli.file;

import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A folder of files, and the command run on them. An argument's @ stands for the folder. */
record Desk(Path folder) {
  record Result(int status, String out, String err) {}

  void write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), content);
  }

  String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  /** Writes flow.yaml, then runs the command, whose first argument it is. */
  Result run(String command, String flow, String arguments) throws IOException {
    write("flow.yaml", "name: trial\n" + flow);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words =
        Arrays.stream((command + " @flow.yaml " + arguments).strip().split(" ", -1))
            .map(word -> word.replace("@", folder + "/"))
            .toArray(String[]::new);
    int status = Refinery.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Result(status, out.toString(), err.toString());
  }
}
