package io.refinery.service.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the access file says. Its faults are worded here, as a parser's message could quote a token.
 *
 * @param tokens by their digests, so that a look-up's time says nothing of a token
 */
record Grants(Map<String, Caller> tokens, Map<String, List<String>> groups) {
  static final Grants NONE = new Grants(Map.of(), Map.of());
  static final String SECRET_RULE =
      "must be at least 16 letters, digits or any of . _ ~ + / = -; make one with: openssl rand -hex 32";

  static boolean isFitSecret(String secret) {
    return secret.matches("[\\w.~+/=-]{16,}");
  }

  static String digest(String token) {
    return HexFormat.of().formatHex(sha256(token));
  }

  static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws an {@link IllegalArgumentException} that names the fault. */
  static Grants parse(byte[] content) {
    Node.Mapping file;
    try {
      file = mapping(Documents.parse(Documents.decode(content)), "it", "tokens", "groups");
    } catch (Refusal refusal) {
      throw new IllegalArgumentException("it is empty, or not valid YAML");
    }
    Map<String, Caller> tokens = new HashMap<>();
    for (Node item : items(file.get("tokens"))) {
      String which = "token " + (tokens.size() + 1);
      Node.Mapping token = mapping(item, which, "name", "token", "sha256", "roles");
      String name = text(token.get("name"));
      require(!name.isEmpty(), which + " has no name");
      Caller caller = new Caller(name, roles(token.get("roles"), which));
      require(tokens.put(digestOf(token, which), caller) == null, which + " repeats another");
    }
    Map<String, List<String>> groups = new HashMap<>();
    if (file.get("groups") instanceof Node.Mapping named) {
      for (Node.Mapping.Entry group : named.entries()) {
        groups.put(group.key().text(), roles(group.value(), "group " + (groups.size() + 1)));
      }
    } else {
      require(items(file.get("groups")).isEmpty(), "groups must be written as GROUP: [ROLE]");
    }
    return new Grants(tokens, groups);
  }

  private static String digestOf(Node.Mapping token, String which) {
    String plain = text(token.get("token"));
    String hashed = text(token.get("sha256")).toLowerCase(Locale.ROOT);
    require(plain.isEmpty() != hashed.isEmpty(), which + " needs either token or sha256");
    if (plain.isEmpty()) {
      require(hashed.matches("[0-9a-f]{64}"), which + " needs a sha256 of 64 hex digits");
      return hashed;
    }
    require(isFitSecret(plain), which + " " + SECRET_RULE);
    return digest(plain);
  }

  private static List<String> roles(@Nullable Node node, String whose) {
    List<String> roles = items(node).stream().map(Grants::text).toList();
    require(
        !roles.isEmpty() && roles.stream().allMatch(Caller::isGrant),
        whose + " needs roles, each viewer, editor or admin, alone or as in shop:editor");
    return roles;
  }

  private static Node.Mapping mapping(Node node, String what, String... keys) {
    if (node instanceof Node.Mapping mapping
        && mapping.entries().stream().allMatch(it -> List.of(keys).contains(it.key().text()))) {
      return mapping;
    }
    throw new IllegalArgumentException(what + " may have only the keys " + String.join(", ", keys));
  }

  private static List<Node> items(@Nullable Node node) {
    if (node instanceof Node.Sequence list) {
      return list.items();
    }
    return node == null || node.value() == null ? List.of() : List.of(node);
  }

  private static String text(@Nullable Node node) {
    return node instanceof Node.Scalar scalar && scalar.value() != null
        ? scalar.text().strip()
        : "";
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalArgumentException(fault);
    }
  }
}
