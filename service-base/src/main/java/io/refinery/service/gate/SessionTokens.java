package io.refinery.service.gate;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Date;

/** What a browser holds after the provider's sign-in, whose own tokens often last only minutes. */
record SessionTokens(String key, InstantSource clock) {
  static final Duration LIFE = Duration.ofHours(8);

  String issue(Provider.Person person) {
    SignedJWT pass =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.HS256),
            new JWTClaimsSet.Builder()
                .subject(person.name())
                .claim("memberships", person.memberships())
                .expirationTime(Date.from(clock.instant().plus(LIFE)))
                .build());
    try {
      pass.sign(new MACSigner(Grants.sha256(key)));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return pass.serialize();
  }

  Provider.Person verify(String text) {
    AuthenticationException ended =
        new AuthenticationException("the session has ended; sign in again");
    try {
      SignedJWT pass = SignedJWT.parse(text);
      JWTClaimsSet claims = pass.getJWTClaimsSet();
      if (!pass.verify(new MACVerifier(Grants.sha256(key)))
          || claims.getExpirationTime().toInstant().isBefore(clock.instant())) {
        throw ended;
      }
      return new Provider.Person(claims.getSubject(), claims.getStringListClaim("memberships"));
    } catch (ParseException | JOSEException e) {
      throw ended;
    }
  }

  @Override
  public String toString() {
    return "passes";
  }
}
