package io.refinery.service.gate;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells who holds a token. A call may wait for the provider. */
public final class Callers {
  /** It has no role, and is let through to the metrics alone. */
  static final Caller SCRAPER = new Caller("the metrics token", List.of());

  private static final Caller SERVICE = new Caller("the service token", List.of("viewer"));

  private static final String PASS = "pass.";
  private static final String OWN_ROLE = "refinery:";

  private final Map<String, Caller> fixed = new HashMap<>();
  private final boolean guards;
  private final Supplier<Grants> file;
  private final @Nullable Provider provider;
  private final @Nullable SessionTokens passes;

  Callers(AccessSettings settings, InstantSource clock) {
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
    provider = settings.find("oidc.issuer").map(url -> new Provider(url, settings)).orElse(null);
    passes =
        provider == null
            ? null
            : new SessionTokens(
                settings.secret("session-key").orElseGet(() -> UUID.randomUUID().toString()),
                clock);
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
    return provider != null;
  }

  Caller holderOf(String token) {
    Grants grants = file.get();
    String digest = Grants.digest(token);
    Caller known = fixed.getOrDefault(digest, grants.tokens().get(digest));
    if (known != null) {
      return known;
    } else if (provider == null || passes == null || !token.contains(".")) {
      throw new AuthenticationException(
          "the token is not known here; check it, or ask an admin for a new one");
    }
    Provider.Person person =
        token.startsWith(PASS)
            ? passes.verify(token.substring(PASS.length()))
            : provider.verify(token);
    return new Caller(
        person.name(),
        person.memberships().stream().flatMap(each -> rolesOf(each, grants)).distinct().toList());
  }

  private static Stream<String> rolesOf(String membership, Grants grants) {
    return membership.startsWith(OWN_ROLE)
        ? Stream.of(membership.substring(OWN_ROLE.length())).filter(Caller::isGrant)
        : grants.groups().getOrDefault(membership, List.of()).stream();
  }

  /** Where a browser signs in. It must keep the verifier, a random text, until it is back. */
  public URI signInPage(String callback, String verifier) {
    return provider().signInPage(callback, verifier);
  }

  /** Trades what a browser brings back from the provider for a token. */
  public String redeem(String code, String state, String callback, String verifier) {
    Provider.Person person = provider().redeem(code, state, callback, verifier);
    Grants grants = file.get();
    // People can be in hundreds of groups, and a cookie is small.
    List<String> relevant =
        person.memberships().stream()
            .filter(each -> rolesOf(each, grants).findAny().isPresent())
            .toList();
    return PASS
        + Objects.requireNonNull(passes).issue(new Provider.Person(person.name(), relevant));
  }

  private Provider provider() {
    if (provider == null) {
      throw new AuthenticationException("this server has no OIDC provider; sign in with a token");
    }
    return provider;
  }
}
