package io.refinery.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A bucket on a real S3-compatible server, S3Proxy, which listens on loopback. */
public record TestBucket(Running server, int port) implements AutoCloseable {
  public static final String ACCESS_KEY = "tester";
  public static final String SECRET_KEY = "open+sesame/42";

  /** Starts a server whose files are in the folder. */
  public static TestBucket start(Path folder) throws IOException, URISyntaxException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port = FreePorts.take(1)[0];
    Files.createDirectories(folder.resolve("buckets/lake"));
    Files.write(
        folder.resolve("s3proxy.properties"),
        List.of(
            "s3proxy.endpoint=http://127.0.0.1:" + port,
            "s3proxy.authorization=aws-v2-or-v4",
            "s3proxy.identity=" + ACCESS_KEY,
            "s3proxy.credential=" + SECRET_KEY,
            "jclouds.provider=filesystem-nio2",
            "jclouds.identity=local",
            "jclouds.credential=local",
            "jclouds.filesystem.basedir=" + folder.resolve("buckets").toAbsolutePath()));
    Path built =
        Path.of(TestBucket.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String jar = built.resolveSibling("s3proxy.jar").toString();
    Running server =
        Running.start(
            folder,
            List.of(
                Running.java(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar,
                "--properties",
                "s3proxy.properties"));
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(
            () -> {
              if (server.process().isAlive()) {
                new Socket(loopback, port).close();
              }
              return true;
            });
    if (!server.process().isAlive()) {
      throw new IllegalStateException("S3Proxy did not start:\n" + server.out() + server.err());
    }
    return new TestBucket(server, port);
  }

  /** The URL of a prefix in the bucket, without the secret key. */
  public String url(String prefix) {
    return "s3://lake/"
        + prefix
        + "?endpoint=http://127.0.0.1:"
        + port
        + "&access_key="
        + ACCESS_KEY;
  }

  public String urlWithSecret(String prefix) {
    return url(prefix) + "&secret_key=" + SECRET_KEY;
  }

  @Override
  public void close() {
    server.kill();
  }
}
