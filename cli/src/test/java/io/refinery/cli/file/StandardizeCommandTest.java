package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandardizeCommandTest {
  @TempDir Path folder;

  @Test
  void acceptedProposalsBecomeAStepThatMendsTheFile() throws IOException {
    String file =
        write("in.csv", "id,town\n1,New York\n2,New York\n3,new york.\n4,Berne\n5,Born\n");
    assertThat(execute("standardize", file, "--column", "town"))
        .isEqualToIgnoringNewLines("1. \"New York\" ← \"new york.\" (1)");

    String step =
        execute(
            "standardize",
            file,
            "--column",
            "town",
            "--reference",
            write("towns.csv", "name\nNew York\nBern\nBonn\n"),
            "--key",
            "name",
            "--accept",
            "all");
    execute(
        "run",
        write(
            "flow.yaml",
            "name: a\nsource: {file: in.csv}\ntargets: {file: out.csv}\nsteps:\n" + step));
    assertThat(Files.readAllLines(folder.resolve("out.csv")))
        .containsExactly("id,town", "1,New York", "2,New York", "3,New York", "4,Bern", "5,Born");
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static String execute(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    assertThat(Refinery.execute(new PrintWriter(out), new PrintWriter(err), arguments))
        .as("%s", err)
        .isZero();
    return out.toString();
  }
}
