package io.refinery.service.gate;

import java.time.Duration;
import java.time.InstantSource;
import org.jose4j.jwa.AlgorithmConstraints.ConstraintType;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.NumericDate;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.keys.HmacKey;
import org.jose4j.lang.JoseException;

/** What a browser holds after the provider's sign-in, whose own tokens often last only minutes. */
final class SessionTokens {
  static final Duration LIFE = Duration.ofHours(8);

  private final HmacKey key;
  private final InstantSource clock;

  SessionTokens(String key, InstantSource clock) {
    this.key = new HmacKey(Grants.sha256(key));
    this.clock = clock;
  }

  String issue(Person person) {
    JwtClaims claims = new JwtClaims();
    claims.setSubject(person.name());
    claims.setStringListClaim("memberships", person.memberships());
    claims.setExpirationTime(NumericDate.fromMilliseconds(clock.millis() + LIFE.toMillis()));
    JsonWebSignature token = new JsonWebSignature();
    token.setAlgorithmHeaderValue(AlgorithmIdentifiers.HMAC_SHA256);
    token.setKey(key);
    token.setPayload(claims.toJson());
    try {
      return token.getCompactSerialization();
    } catch (JoseException e) {
      throw new IllegalStateException(e);
    }
  }

  Person verify(String token) {
    try {
      JwtClaims claims =
          new JwtConsumerBuilder()
              .setVerificationKey(key)
              .setJwsAlgorithmConstraints(ConstraintType.PERMIT, AlgorithmIdentifiers.HMAC_SHA256)
              .setRequireExpirationTime()
              .setEvaluationTime(NumericDate.fromMilliseconds(clock.millis()))
              .build()
              .processToClaims(token);
      return new Person(claims.getSubject(), claims.getStringListClaimValue("memberships"));
    } catch (InvalidJwtException | MalformedClaimException e) {
      throw new AuthenticationException("the session has ended; sign in again");
    }
  }
}
