package io.refinery.service.gate;

import io.refinery.contracts.flow.Names;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Who sent a request.
 *
 * @param grants each a role on the whole server, as {@code admin}, or in a project, as {@code
 *     shop:editor}
 */
public record Caller(String name, List<String> grants) {
  /** Whoever reaches a server that has no access settings. */
  static final Caller ANYONE = new Caller("anonymous", List.of("admin"));

  private static final Pattern GRANT = Pattern.compile("(?:([^:]+):)?(?:viewer|editor|admin)");

  static boolean isGrant(String text) {
    Matcher parts = GRANT.matcher(text);
    return parts.matches() && (parts.group(1) == null || Names.isValid(parts.group(1)));
  }

  /** Whether the caller has at least this role on the whole server. */
  public boolean is(Role role) {
    return holds(role, grants::contains);
  }

  public boolean is(Role role, String project) {
    return is(role) || holds(role, held -> grants.contains(project + ":" + held));
  }

  public boolean isAnywhere(Role role) {
    return is(role) || holds(role, held -> grants.stream().anyMatch(it -> it.endsWith(":" + held)));
  }

  public void require(Role role) {
    if (!is(role)) {
      throw lacking(role + " on the whole server");
    }
  }

  public void require(Role role, String project) {
    if (!is(role, project)) {
      throw lacking(role + " in the project " + project);
    }
  }

  public void requireAnywhere(Role role) {
    if (!isAnywhere(role)) {
      throw lacking(role + " in some project");
    }
  }

  private AccessDeniedException lacking(String role) {
    String held = grants.isEmpty() ? "no role" : String.join(", ", grants);
    return new AccessDeniedException(
        "this needs the role %s, and %s has %s; ask an admin".formatted(role, name, held));
  }

  private static boolean holds(Role least, Predicate<String> held) {
    return Stream.of(Role.values())
        .anyMatch(role -> role.compareTo(least) >= 0 && held.test(role.toString()));
  }
}
