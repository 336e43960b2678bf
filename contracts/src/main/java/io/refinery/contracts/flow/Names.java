package io.refinery.contracts.flow;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for names that end up in topic names, paths and URLs. */
public final class Names {
  public static final String RULE =
      "use up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
  private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._-]{1,249}");

  private Names() {}

  /** Whether a flow, a dataset or a project may be called this. */
  public static boolean isValid(String name) {
    return NAME.matcher(name).matches();
  }

  public static boolean isValidTopic(String name) {
    return TOPIC.matcher(name).matches();
  }

  public static void requireName(Node.Mapping node, String key) {
    require(node.get(key), NAME, RULE);
  }

  static void requireTopic(Node.Mapping node) {
    String fix = "use up to 249 letters, digits, dots, dashes and underscores";
    require(node.get("topic"), TOPIC, fix);
    Set<String> listed = new HashSet<>();
    Node topics = node.get("topics");
    for (Node each :
        topics instanceof Node.Sequence list ? list.items() : Collections.singleton(topics)) {
      require(each, TOPIC, fix);
      if (each instanceof Node.Scalar name && !listed.add(name.text())) {
        throw new Refusal(name.span(), "\"" + name.text() + "\" is listed twice", "remove one");
      }
    }
  }

  static void requireOneOf(Node.Mapping node, String what, String... keys) {
    List<String> given = Arrays.stream(keys).filter(key -> isGiven(node.get(key))).toList();
    if (given.size() != 1) {
      throw new Refusal(
          given.isEmpty() ? node.span() : node.nearest(given.get(1)).span(),
          what + " needs exactly one of: " + String.join(", ", keys),
          null);
    }
  }

  /** Refuses any of the others without the key. */
  static void requireBeside(Node.Mapping node, String key, String... others) {
    for (String other : others) {
      if (isGiven(node.get(other)) && !isGiven(node.get(key))) {
        throw new Refusal(
            node.nearest(other).span(), "a " + other + " needs a " + key, "add " + key + ": NAME");
      }
    }
  }

  /** Refuses the key without one of the others. */
  static void allowOnlyBeside(Node.Mapping node, String key, String... others) {
    if (node.get(key) != null && Arrays.stream(others).map(node::get).noneMatch(Names::isGiven)) {
      throw new Refusal(
          node.nearest(key).span(),
          "\"" + key + "\" is for a " + String.join(" or ", others),
          "remove it");
    }
  }

  private static boolean isGiven(@Nullable Node node) {
    return node instanceof Node.Sequence list
        ? !list.items().isEmpty()
        : node instanceof Node.Scalar scalar && !scalar.written().matches("|null|~");
  }

  private static void require(@Nullable Node node, Pattern rule, String fix) {
    if (node instanceof Node.Scalar name && isGiven(name) && !rule.matcher(name.text()).matches()) {
      throw new Refusal(name.span(), "\"" + name.text() + "\" cannot be used as a name", fix);
    }
  }
}
