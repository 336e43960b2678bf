package io.refinery.service.gate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** Whom the provider vouches for, with the values of the claim that roles come from. */
record Person(String name, List<String> memberships) {
  static Person of(JsonNode claims, AccessSettings settings) {
    String name =
        Stream.concat(
                settings.find("oidc.name-claim").stream(), Stream.of("preferred_username", "email"))
            .map(claim -> claims.path(claim).asText(""))
            .filter(found -> !found.isBlank())
            .findFirst()
            .orElse(claims.path("sub").asText());
    // A claim's own name may hold dots, as a URL does.
    String claim = settings.find("oidc.roles-claim").orElse("groups");
    JsonNode values =
        claims.has(claim) ? claims.path(claim) : claims.at("/" + claim.replace('.', '/'));
    return new Person(
        name,
        values.isArray()
            ? values.valueStream().map(JsonNode::asText).toList()
            : List.of(values.asText("").split(" ", -1)));
  }
}
