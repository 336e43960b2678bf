package io.refinery.service.gate;

import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells who holds a token. */
@Singleton
public final class TokenAuthenticator {
  /** It has no role, and is let through to the metrics alone. */
  static final Caller SCRAPER = new Caller("the metrics token", List.of());

  private static final Caller SERVICE = new Caller("the service token", List.of("viewer"));

  private static final String SESSION = "pass.";
  private static final String OWN_ROLE = "refinery:";

  private final Map<String, Caller> fixed = new HashMap<>();
  private final boolean guards;
  private final Supplier<Grants> file;
  private final boolean hasProvider;
  private final SessionTokens sessions;

  TokenAuthenticator(AccessSettings settings) {
    guards = settings.guards();
    Map.of(
            "metrics-token", SCRAPER,
            "service-token", SERVICE,
            "token", new Caller("admin", List.of("admin")))
        .forEach(
            (name, caller) -> settings.secret(name).ifPresent(token -> admit(name, token, caller)));
    file =
        settings
            .find("file")
            .<Supplier<Grants>>map(path -> new AccessFile(Path.of(path)))
            .orElse(() -> Grants.NONE);
    hasProvider = settings.find("oidc.issuer").isPresent();
    sessions =
        new SessionTokens(
            settings.secret("session-key").orElseGet(() -> UUID.randomUUID().toString()),
            Clock.systemUTC());
  }

  private void admit(String setting, String token, Caller caller) {
    if (fixed.put(Grants.digest(token), caller) != null) {
      throw new ConfigurationException(
          AccessSettings.PREFIX + setting + " is the same as another token; give each its own");
    }
  }

  /** Whether it is one of Refinery's own services, which has judged the user for whom it asks. */
  @SuppressWarnings("ReferenceEquality") // A user could be given the same name.
  public static boolean isService(Caller caller) {
    return caller == SERVICE;
  }

  /** Whether callers must say who they are. */
  public boolean guards() {
    return guards;
  }

  public boolean hasProvider() {
    return hasProvider;
  }

  /** A token that is not Refinery's own goes to the provider. */
  Caller holderOf(String token, Function<String, Person> provider) {
    Grants grants = file.get();
    String digest = Grants.digest(token);
    Caller known = fixed.getOrDefault(digest, grants.tokens().get(digest));
    if (known != null) {
      return known;
    } else if (!hasProvider || !token.contains(".")) {
      throw new AuthenticationException(
          "the token is not known here; check it, or ask an admin for a new one");
    }
    Person person =
        token.startsWith(SESSION)
            ? sessions.verify(token.substring(SESSION.length()))
            : provider.apply(token);
    return new Caller(
        person.name(),
        person.memberships().stream().flatMap(each -> rolesOf(each, grants)).distinct().toList());
  }

  private static Stream<String> rolesOf(String membership, Grants grants) {
    return membership.startsWith(OWN_ROLE)
        ? Stream.of(membership.substring(OWN_ROLE.length())).filter(Caller::isGrant)
        : grants.groups().getOrDefault(membership, List.of()).stream();
  }

  /** The token that a browser keeps after the provider has signed its user in. */
  String sessionFor(Person person) {
    Grants grants = file.get();
    // People can be in hundreds of groups, and a cookie is small.
    List<String> relevant =
        person.memberships().stream()
            .filter(each -> rolesOf(each, grants).findAny().isPresent())
            .toList();
    return SESSION + sessions.issue(new Person(person.name(), relevant));
  }
}
