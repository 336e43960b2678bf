package io.refinery.cli.input;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.engine.value.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The values that a command gives to parameters. They are written into a flow's text, so that a
 * server's history and export show what ran.
 */
public final class ParameterOptions {
  private static final String NUMBER_OR_TRUTH = "-?(0|[1-9]\\d*)(\\.\\d+)?|true|false";

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Gives a parameter its value.")
  private Map<String, String> set = new LinkedHashMap<>();

  @Option(
      names = "--values",
      paramLabel = "FILE",
      description = "A YAML file of parameters' values. --set wins over it.")
  private @Nullable Path file;

  private final Set<String> declared = new TreeSet<>();
  private @Nullable Map<String, String> given;

  /** Loads the command's only flow, which must declare all that is given. */
  public FlowFile loadOnly(Path path) {
    FlowFile flow = load(path);
    requireAllDeclared();
    return flow;
  }

  /** Loads one of several files, with the values of the parameters that it declares. */
  public FlowFile load(Path path) {
    FlowFile flow = FlowFile.load(path);
    try {
      return given().isEmpty() ? flow : new FlowFile(path, withValues(flow.text()));
    } catch (Refusal refusal) {
      throw flow.refused(refusal);
    }
  }

  /** A misspelt name must not leave a flow on its default, which may be another stage's. */
  public void requireAllDeclared() {
    for (String name : given().keySet()) {
      if (!declared.contains(name)) {
        String fix =
            declared.isEmpty() ? "declare it under parameters" : Spelling.suggest(name, declared);
        throw CommandFailure.refused(
            Terminal.line("there is no parameter \"" + name + "\"; " + fix));
      }
    }
  }

  private String withValues(String text) {
    Map<String, Node.Scalar> before = FlowParameters.declaredIn(Documents.parse(text));
    declared.addAll(before.keySet());
    List<String> lastFirst = new ArrayList<>(before.keySet());
    Collections.reverse(lastFirst);
    StringBuilder result = new StringBuilder(text);
    for (String name : lastFirst) {
      Node.Scalar old = Objects.requireNonNull(before.get(name));
      String value = given().get(name);
      if (value == null) {
        continue;
      } else if (old.written().matches("(?s)[&|>].*") || !hasPlace(text, old)) {
        throw new Refusal(
            old.span(),
            "the command cannot set " + name + " as it is written",
            "write it as " + name + ": VALUE, without an anchor, an alias, | or >");
      }
      boolean plain = old.kind() != Node.Scalar.Kind.TEXT && value.matches(NUMBER_OR_TRUTH);
      result.replace(
          old.span().start(),
          old.span().end(),
          (old.written().isEmpty() ? " " : "") + (plain ? value : Json.write(value)));
    }
    return result.toString();
  }

  /** A key without a colon has no place for a value. */
  private static boolean hasPlace(String text, Node.Scalar value) {
    return !value.written().isEmpty()
        || text.substring(0, value.span().start()).stripTrailing().endsWith(":");
  }

  private Map<String, String> given() {
    if (given == null) {
      Map<String, String> all = file == null ? new LinkedHashMap<>() : read(FlowFile.load(file));
      all.putAll(set);
      given = all;
    }
    return given;
  }

  private static Map<String, String> read(FlowFile file) {
    Map<String, String> values = new LinkedHashMap<>();
    try {
      Node document = Documents.parse(file.text());
      if (!(document instanceof Node.Mapping keys)) {
        throw new Refusal(
            document.span(), "names with values are needed here", "write stage: prod");
      }
      for (Node.Mapping.Entry entry : keys.entries()) {
        if (!(entry.value() instanceof Node.Scalar value) || value.value() == null) {
          throw new Refusal(
              entry.key().span(),
              "a parameter has one value",
              "give text, a number, true or false");
        }
        values.put(entry.key().text(), value.text());
      }
    } catch (Refusal refusal) {
      throw file.refused(refusal);
    }
    return values;
  }
}
