package io.refinery.connectors.store;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Calls to one bucket, whose faults come out in users' words. */
final class S3Calls {
  private static final Set<String> PASSING =
      Set.of("RequestTimeout", "ConditionalRequestConflict", "NoSuchUpload", "SlowDown");

  private final Bucket bucket;
  // Over the JDK's connections the client holds nothing that needs closing.
  private final S3Client client;

  /** All is given, so the SDK asks neither a profile nor the machine's metadata service. */
  S3Calls(Bucket bucket) {
    this.bucket = bucket;
    ProfileFile noProfiles =
        ProfileFile.builder()
            .type(ProfileFile.Type.CONFIGURATION)
            .content(InputStream.nullInputStream())
            .build();
    client =
        S3Client.builder()
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(settings -> settings.defaultProfileFile(noProfiles))
            .region(Region.of(bucket.region()))
            .endpointOverride(bucket.server())
            .forcePathStyle(bucket.endpoint() != null)
            .credentialsProvider(
                bucket.accessKey() == null || bucket.secretKey() == null
                    ? AnonymousCredentialsProvider.create()
                    : StaticCredentialsProvider.create(
                        bucket.sessionToken() == null
                            ? AwsBasicCredentials.create(bucket.accessKey(), bucket.secretKey())
                            : AwsSessionCredentials.create(
                                bucket.accessKey(), bucket.secretKey(), bucket.sessionToken())))
            // Many compatible servers know neither Amazon's newer checksums nor its chunks.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(Duration.ofSeconds(5))
                    .socketTimeout(Duration.ofSeconds(60)))
            .build();
  }

  /** Makes a call. {@code what} starts the message if it fails. */
  <T> T call(String what, Function<S3Client, T> call) {
    try {
      return call.apply(client);
    } catch (S3Exception e) {
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      String message = what + ": " + explain(e.statusCode(), String.valueOf(code));
      boolean passing =
          e.statusCode() == 429
              || (e.statusCode() >= 500 && e.statusCode() != 501)
              || PASSING.contains(String.valueOf(code));
      throw passing ? new DataFailure(message) : new DataRefusal(message);
    } catch (SdkException | UncheckedIOException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new DataFailure(
          what + ": the exchange with " + bucket.server() + " failed (" + cause.getMessage() + ")");
    }
  }

  /** Like {@link #call}, but one status of the server's is an answer rather than a fault. */
  <T> Optional<T> unless(int status, String what, Function<S3Client, T> call) {
    return call(
        what,
        s3 -> {
          try {
            return Optional.of(call.apply(s3));
          } catch (S3Exception e) {
            if (e.statusCode() != status) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }

  private String explain(int status, String code) {
    if (code.equals("NoSuchBucket")) {
      return "there is no bucket " + bucket.name();
    } else if (code.equals("NoSuchKey")) {
      return "there is no such file";
    } else if (status == 401 || status == 403) {
      return "access is denied; check access_key, its secret, and what the key may do";
    } else if (status == 301 || code.equals("AuthorizationHeaderMalformed")) {
      return "the bucket is not in the region " + bucket.region() + "; give its region";
    }
    return "the server answered " + status + (code.matches("[A-Z]\\w{1,60}") ? " " + code : "");
  }
}
