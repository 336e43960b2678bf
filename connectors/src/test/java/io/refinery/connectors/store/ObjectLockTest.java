package io.refinery.connectors.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.refinery.connectors.connection.Access;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** S3Proxy has no Object Lock, so this server has its one rule for uploads: a checksum. */
class ObjectLockTest {
  private final List<String> stored = new CopyOnWriteArrayList<>();

  @Test
  void wholeFilesAndPartsComeWithTheirChecksum(@TempDir Path folder) throws IOException {
    HttpServer bucket =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    bucket.createContext("/", this::answer);
    bucket.start();
    try {
      FileStore store =
          AnyFileStore.open(
              "s3://lake/?access_key=a&secret_key=b&endpoint=http://127.0.0.1:"
                  + bucket.getAddress().getPort(),
              Access.WRITE);
      store.createIfAbsent("a.csv", Files.writeString(folder.resolve("a"), "whole"));
      AnyFileStore.put(store, "b.csv", "part");
    } finally {
      bucket.stop(0);
    }
    assertThat(stored).containsExactly("whole", "part");
  }

  private void answer(HttpExchange call) throws IOException {
    try (call) {
      byte[] body = call.getRequestBody().readAllBytes();
      if (call.getRequestMethod().equals("POST")) {
        call.sendResponseHeaders(200, 0);
        call.getResponseBody().write("<Result><UploadId>1</UploadId></Result>".getBytes(UTF_8));
      } else if (!call.getRequestMethod().equals("PUT")) {
        call.sendResponseHeaders(404, -1);
      } else if (md5(body).equals(call.getRequestHeaders().getFirst("Content-MD5"))) {
        stored.add(new String(body, UTF_8));
        call.sendResponseHeaders(200, -1);
      } else {
        call.sendResponseHeaders(400, -1);
      }
    } catch (NoSuchAlgorithmException e) {
      throw new IOException(e);
    }
  }

  private static String md5(byte[] body) throws NoSuchAlgorithmException {
    return Base64.getEncoder().encodeToString(MessageDigest.getInstance("MD5").digest(body));
  }
}
