package io.refinery.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Optional;

/** Asks a server whether it serves. */
@FunctionalInterface
interface Probe {
  int TIMEOUT_MILLIS = 5_000;

  /** Returns if the server answers as it should, and otherwise throws the reason. */
  void ask() throws IOException;

  /** Why the server does not answer, or nothing if it does. */
  default Optional<String> fault() {
    try {
      ask();
      return Optional.empty();
    } catch (UnknownHostException e) {
      return Optional.of("there is no such host");
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  static Probe http(URI uri) {
    return () -> {
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setRequestProperty("Accept", "*/*");
      if (uri.getUserInfo() != null) {
        String credentials = Base64.getEncoder().encodeToString(uri.getUserInfo().getBytes(UTF_8));
        connection.setRequestProperty("Authorization", "Basic " + credentials);
      }
      try {
        int status = connection.getResponseCode();
        if (status != HttpURLConnection.HTTP_OK) {
          throw new IOException("GET " + uri.getPath() + " gave status " + status);
        }
      } finally {
        connection.disconnect();
      }
    };
  }

  /** Sends Kafka's ApiVersions request by hand, which spares the command Kafka's jars. */
  static Probe kafka(String host, int port) {
    short apiVersions = 18;
    int correlation = 0x52454649;
    int tlsAlert = 0x15;
    ByteBuffer request = ByteBuffer.allocate(14).putInt(10);
    request.putShort(apiVersions).putShort((short) 0).putInt(correlation).putShort((short) 0);
    return () -> {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.getOutputStream().write(request.array());
        byte[] reply = socket.getInputStream().readNBytes(8);
        boolean wantsTls = reply.length > 0 && reply[0] == tlsAlert;
        if (!wantsTls && (reply.length < 8 || ByteBuffer.wrap(reply).getInt(4) != correlation)) {
          throw new IOException("what listens there is not a Kafka broker");
        }
      }
    };
  }
}
