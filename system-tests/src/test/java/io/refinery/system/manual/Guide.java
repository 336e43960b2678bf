package io.refinery.system.manual;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a page tells its reader to do. docs/internals/contributing.md gives the conventions. */
record Guide(String name, List<Instruction> instructions, boolean needsServer) {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(?: as `(?<file>[^`\\s]+)`:\n\n)?^```(?<kind>\\w*)\n(?<text>.*?)^```$");
  private static final Pattern SERVER = Pattern.compile("refinery (up|demo)\\b");

  sealed interface Instruction {}

  record Save(String file, String text) implements Instruction {}

  /** A line for the shell, with the output that the page shows below it. */
  record Command(String line, String shown) implements Instruction {
    /** Runs of spaces count as one, as a table's widths vary with its figures. */
    boolean accepts(int status, String output) {
      if (shown.isBlank()) {
        return status == 0;
      }
      String pattern =
          Stream.of(squeeze(shown).split("\\s*…\\s*", -1))
              .map(Pattern::quote)
              .collect(joining(".*"));
      boolean showsRefusal = line.endsWith("# is refused");
      return status == (showsRefusal ? 2 : 0)
          && Pattern.compile(pattern, Pattern.DOTALL).matcher(squeeze(output)).matches();
    }

    private static String squeeze(String text) {
      return text.strip().replaceAll(" *\n *", "\n").replaceAll(" +", " ");
    }
  }

  static Guide read(Path page) throws IOException {
    return parse(page.getFileName().toString(), Files.readString(page));
  }

  static Guide parse(String name, String page) {
    List<Instruction> instructions = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(page); block.find(); ) {
      if (block.group("file") != null) {
        instructions.add(new Save(block.group("file"), block.group("text")));
      } else if (block.group("kind").equals("console")) {
        Stream.of(block.group("text").split("(?m)^\\$ "))
            .skip(1)
            .map(command -> command.split("\n", 2))
            .forEach(parts -> instructions.add(new Command(parts[0], parts[1])));
      }
    }
    return new Guide(name, instructions, SERVER.matcher(page).find());
  }

  <T extends Instruction> Stream<T> all(Class<T> kind) {
    return instructions.stream().filter(kind::isInstance).map(kind::cast);
  }
}
