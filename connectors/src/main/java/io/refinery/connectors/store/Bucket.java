package io.refinery.connectors.store;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A place in S3-compatible storage, and how to get in.
 *
 * @param prefix empty, or the start of every key, ending in a slash
 * @param endpoint null for Amazon's own
 * @param accessKey null for a bucket that is open to all
 */
public record Bucket(
    String name,
    String prefix,
    @Nullable URI endpoint,
    String region,
    @Nullable String accessKey,
    @Nullable String secretKey,
    @Nullable String sessionToken) {

  /** The same place, for keys that are temporary and so come with a token. */
  public Bucket inSession(@Nullable String token) {
    return new Bucket(name, prefix, endpoint, region, accessKey, secretKey, token);
  }

  /** The client's classes are loaded only from here on. */
  public FileStore open() {
    return new S3Store(this);
  }

  URI server() {
    return endpoint == null ? URI.create("https://s3." + region + ".amazonaws.com") : endpoint;
  }

  @Override
  public String toString() {
    return "s3://" + name + "/" + prefix + (endpoint == null ? " in " + region : " at " + endpoint);
  }
}
