package io.refinery.service.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenAuthenticatorTest {
  private static final String TOKEN = "0123456789012345678";

  @TempDir private Path folder;

  @Test
  void followsTheFileAndGrantsNothingWhileItIsBroken() throws IOException {
    TokenAuthenticator callers =
        reading("tokens: [{name: ci, token: %s, roles: shop:editor}]".formatted(TOKEN));
    assertThat(callers.holderOf(TOKEN, TokenAuthenticatorTest::noProvider))
        .isEqualTo(new Caller("ci", List.of("shop:editor")));

    write("tokens: [");
    assertThatThrownBy(() -> callers.holderOf(TOKEN, TokenAuthenticatorTest::noProvider))
        .isInstanceOf(AuthenticationException.class);
    write(
        "\uFEFFtokens:\r\n- {name: ci, sha256: %s, roles: [viewer]}\r\n"
            .formatted(Grants.digest(TOKEN)));
    assertThat(callers.holderOf(TOKEN, TokenAuthenticatorTest::noProvider).grants())
        .containsExactly("viewer");
    write("tokens: []");
    assertThatThrownBy(() -> callers.holderOf(TOKEN, TokenAuthenticatorTest::noProvider))
        .isInstanceOf(AuthenticationException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tokens: [{name: a, token: SECRET, roles: [boss]}] | token 1 needs roles",
        "tokens: [{name: a, token: short, roles: [admin]}] | at least 16",
        "tokens: [{name: a, sha256: SECRET, roles: [admin]}] | 64 hex digits",
        "tokens: [{token: SECRET, roles: [admin]}] | has no name",
        "tokens: [{name: a, SECRET: admin}] | may have only the keys",
        "tokens: [{name: a, token: SECRET | not valid YAML",
        "groups: [SECRET] | GROUP: [ROLE]"
      })
  void namesAFaultInTheFileWithoutQuotingIt(String text, String fault) {
    assertThatThrownBy(() -> reading(text.replace("SECRET", TOKEN)))
        .hasMessageContaining(fault)
        .hasMessageNotContaining(TOKEN)
        .hasNoCause();
  }

  @Test
  void refusesSettingsThatWouldWeakenIt() {
    Map.of(
            Map.of("token", "short"), "at least 16",
            Map.of("token", TOKEN, "metrics-token", TOKEN), "give each its own",
            Map.of("oidc.issuer", "http://id.example", "oidc.client-id", "a"), "https://",
            Map.of("oidc.issuer", "https://id.example"), "client-id")
        .forEach(
            (settings, fault) ->
                assertThatThrownBy(
                        () ->
                            List.of(
                                new TokenAuthenticator(settings::get),
                                new OidcTenants(settings::get)))
                    .hasMessageContaining(fault));
    assertThat(new TokenAuthenticator(Map.of("token", " ")::get).guards()).isFalse();
  }

  @Test
  void aSessionHoldsUnderItsKeyForItsLife() {
    Person olga = new Person("olga", List.of("sales"));
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    String pass = new SessionTokens("key", InstantSource.fixed(now)).issue(olga);

    assertThat(
            new SessionTokens(
                    "key", InstantSource.fixed(now.plus(SessionTokens.LIFE).minusSeconds(1)))
                .verify(pass))
        .isEqualTo(olga);
    for (SessionTokens other :
        List.of(
            new SessionTokens("other", InstantSource.fixed(now)),
            new SessionTokens(
                "key", InstantSource.fixed(now.plus(SessionTokens.LIFE).plusSeconds(1))))) {
      assertThatThrownBy(() -> other.verify(pass)).hasMessageContaining("sign in again");
    }
  }

  @Test
  void findsTheNameAndTheGroupsInTheClaimsThatTheSettingsName() throws IOException {
    JsonNode claims =
        new ObjectMapper()
            .readTree(
                """
        {"sub": "17", "email": "o@example.org", "login": "olga", "groups": "a b",
         "realm": {"roles": ["c"]}, "https://example.org/roles": ["d"]}""");
    assertThat(Person.of(claims, name -> null))
        .isEqualTo(new Person("o@example.org", List.of("a", "b")));
    assertThat(
            Person.of(
                claims, Map.of("oidc.name-claim", "login", "oidc.roles-claim", "realm.roles")::get))
        .isEqualTo(new Person("olga", List.of("c")));
    assertThat(
            Person.of(claims, Map.of("oidc.roles-claim", "https://example.org/roles")::get)
                .memberships())
        .containsExactly("d");
  }

  private static Person noProvider(String token) {
    throw new AssertionError("the provider was asked");
  }

  private TokenAuthenticator reading(String text) throws IOException {
    return new TokenAuthenticator(Map.of("file", write(text).toString())::get);
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("access.yaml"), text);
  }
}
