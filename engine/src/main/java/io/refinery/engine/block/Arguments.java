package io.refinery.engine.block;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.Operation;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a step gives for a block's inputs, and the block's steps with those in place of {@code
 * $name}. A value is put into parsed steps, so no text of a user's can become a key or a formula.
 */
record Arguments(Block block, Map<String, Node> values) {
  private static final String REFERENCE = "\\$(?:([a-z][a-z0-9_]*+)|\\{([a-z][a-z0-9_]*+)})";
  private static final Pattern IN_TEXT = Pattern.compile(REFERENCE);
  private static final Pattern IN_EXPRESSION =
      Pattern.compile(REFERENCE + "|'[^']*+'|\"[^\"]*+\"|`[^`]*+`");

  /** Holds a step to the rules of the block's inputs. One that is left out is null. */
  static Arguments of(Block block, Node.Mapping step) {
    Map<String, Node> values = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>();
    block
        .inputs()
        .forEach(
            (name, input) -> {
              Node given = step.get(name);
              given = given == null || given.value() == null ? input.otherwise() : given;
              try {
                if (given != null && given.value() != null) {
                  values.put(name, input.admit(name, given));
                } else if (input.optional()) {
                  values.put(name, new Nodes(step.span()).nothing());
                } else {
                  String fix = input.help() == null ? null : name + ": " + input.help();
                  problems.add(new Problem(step.span(), "\"" + name + "\" is missing", fix));
                }
              } catch (Refusal refusal) {
                problems.addAll(refusal.problems());
              }
            });
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return new Arguments(block, values);
  }

  Node.Mapping fill(Node.Mapping step) {
    Node.Scalar op = Catalogue.opOf(step);
    Catalogue.Entry entry = Catalogue.find(op.text());
    if (entry == null) {
      throw new Refusal(
          op.span(),
          "there is no built-in or plugin's step called \"" + op.text() + "\"",
          block.technology() == Block.Technology.JAVA
              ? "put the plugin's jar in the plugins folder, and start again"
              : Spelling.suggest(op.text(), Catalogue.ops()));
    }
    return (Node.Mapping) fill(step, entry.type());
  }

  /** The name of an output, which may be an input or hold one. */
  String fill(String name) {
    return inText(new Nodes(block.code().span()).text(name)).text();
  }

  private Node fill(Node node, Type declared) {
    if (node instanceof Node.Sequence list) {
      List<Node> items = new ArrayList<>();
      for (Node item : list.items()) {
        Node filled = fill(item, declared);
        if (item instanceof Node.Scalar && filled instanceof Node.Sequence several) {
          items.addAll(several.items());
        } else if (item.value() == null || filled.value() != null) {
          items.add(filled);
        }
      }
      return new Node.Sequence(items, list.span());
    } else if (declared instanceof ParameterizedType list && list.getRawType() == List.class) {
      return fill(node, list.getActualTypeArguments()[0]);
    } else if (node instanceof Node.Mapping mapping) {
      List<Node.Mapping.Entry> entries = new ArrayList<>();
      for (Node.Mapping.Entry entry : mapping.entries()) {
        String key = entry.key().text();
        // Code has its own use for $, and reads the inputs as constants.
        Node value =
            key.equals("code") ? entry.value() : fill(entry.value(), member(declared, key));
        entries.add(new Node.Mapping.Entry(inText(entry.key()), value));
      }
      return new Node.Mapping(entries, mapping.span());
    }
    Node.Scalar scalar = (Node.Scalar) node;
    if (declared == Expression.class) {
      return replaced(scalar, IN_EXPRESSION, this::asTerm);
    }
    Matcher whole = IN_TEXT.matcher(scalar.text());
    Node value = whole.matches() ? values.get(nameIn(whole)) : null;
    return value == null ? inText(scalar) : value;
  }

  static Type member(Type declared, String key) {
    if (declared instanceof ParameterizedType map) {
      return map.getActualTypeArguments()[1];
    }
    if (key.equals("if")
        && declared instanceof Class<?> type
        && Operation.class.isAssignableFrom(type)) {
      return Expression.class;
    }
    return declared instanceof Class<?> type && type.isRecord()
        ? Parameter.allOf(type).stream()
            .filter(each -> key.equals(each.name()) || key.equals(each.alias()))
            .map(Parameter::type)
            .findAny()
            .orElse(Node.class)
        : Node.class;
  }

  private Node.Scalar inText(Node.Scalar scalar) {
    return replaced(
        scalar,
        IN_TEXT,
        (name, value) -> {
          if (!(value instanceof Node.Scalar one)) {
            throw new Refusal(
                scalar.span(), "$" + name + " is a list, so it must stand alone", null);
          }
          return one.value() == null ? "" : one.text();
        });
  }

  private String asTerm(String name, Node value) {
    BlockInput.Kind kind = requireNonNull(block.inputs().get(name)).type();
    if (value instanceof Node.Sequence columns) {
      return columns.items().stream().map(Arguments::asColumn).collect(Collectors.joining(", "));
    } else if (value.value() == null) {
      return "null";
    }
    String text = ((Node.Scalar) value).text();
    return switch (kind) {
      case COLUMN, COLUMNS -> asColumn(value);
      case STRING -> ExpressionEditor.quoted(text);
      case EXPRESSION, INTEGER, DECIMAL, BOOLEAN -> "(" + text + ")";
    };
  }

  private static String asColumn(Node name) {
    return "`" + ((Node.Scalar) name).text().replace("`", "``") + "`";
  }

  private Node.Scalar replaced(
      Node.Scalar scalar, Pattern references, BiFunction<String, Node, String> spelling) {
    Matcher reference = references.matcher(scalar.text());
    StringBuilder text = new StringBuilder();
    while (reference.find()) {
      String name = nameIn(reference);
      Node value = values.get(name);
      if (value == null && references == IN_EXPRESSION && !List.of("", "col").contains(name)) {
        throw new Refusal(
            scalar.spanOf(reference.start(), reference.end()),
            "the block has no input called \"" + name + "\"",
            Spelling.suggest(name, values.keySet()));
      }
      String written = value == null ? reference.group() : spelling.apply(name, value);
      reference.appendReplacement(text, Matcher.quoteReplacement(written));
      if (text.length() > Limits.FLOW_BYTES) {
        throw new Refusal(
            scalar.span(), "with its inputs, this is longer than a flow may be", null);
      }
    }
    String filled = reference.appendTail(text).toString();
    return filled.equals(scalar.text())
        ? scalar
        : new Node.Scalar(filled, Node.Scalar.Kind.TEXT, scalar.span(), scalar.written());
  }

  private static String nameIn(Matcher reference) {
    return requireNonNullElse(reference.group(1), requireNonNullElse(reference.group(2), ""));
  }
}
