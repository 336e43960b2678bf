package io.refinery.runner;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Names;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Files that stand in for a flow's sources.
 *
 * @param unnamed stands in for the first source, or for all if it is a rejects file
 */
public record InputFiles(@Nullable Path unnamed, Map<String, Path> bySource) {
  public static final InputFiles NONE = of(null);

  public static InputFiles of(@Nullable Path file) {
    return new InputFiles(file, Map.of());
  }

  /** Each is FILE, or NAME=FILE with the name of one of the flow's sources; - is standard input. */
  public static InputFiles parse(List<String> given, Flow flow) {
    Path unnamed = null;
    Map<String, Path> named = new LinkedHashMap<>();
    for (String each : given) {
      String name = each.substring(0, Math.max(0, each.indexOf('=')));
      boolean isNamed = flow.sources().containsKey(name);
      if (!isNamed
          && flow.sources().size() > 1
          && Names.isValid(name)
          && !Files.exists(pathOf(each))) {
        throw new DataRefusal(
            "the flow has no source called \""
                + name
                + "\"; "
                + Spelling.suggest(name, flow.sourceNames()));
      } else if (isNamed ? named.containsKey(name) : unnamed != null) {
        throw twice(isNamed ? name : flow.sourceNames().get(0));
      } else if (isNamed) {
        named.put(name, pathOf(each.substring(name.length() + 1)));
      } else {
        unnamed = pathOf(each);
      }
    }
    if (unnamed != null && named.containsKey(flow.sourceNames().get(0))) {
      throw twice(flow.sourceNames().get(0));
    }
    return new InputFiles(unnamed, named);
  }

  /** The file for the source in this place, if one is given. */
  public @Nullable Path of(Flow flow, int source) {
    return bySource.getOrDefault(flow.sourceNames().get(source), source == 0 ? unnamed : null);
  }

  private static Path pathOf(String file) {
    try {
      return Path.of(file.equals("-") ? "/dev/stdin" : file);
    } catch (InvalidPathException e) {
      throw new DataRefusal("no file can have this name here: " + e.getReason());
    }
  }

  private static DataRefusal twice(String source) {
    return new DataRefusal(
        "two files are given for the source \""
            + source
            + "\"; give each source's as --input NAME=FILE");
  }
}
