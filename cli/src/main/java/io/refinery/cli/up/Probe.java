package io.refinery.cli.up;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;

/** Asks a server whether it serves. */
@FunctionalInterface
interface Probe {
  int TIMEOUT_MILLIS = 5_000;

  /** Returns if the server answers as it should, and otherwise throws the reason. */
  void ask() throws IOException;

  default boolean answers() {
    try {
      ask();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  static Probe http(URI uri) {
    return () -> {
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setRequestProperty("Accept", "*/*");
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
    ByteBuffer request = ByteBuffer.allocate(14).putInt(10);
    request.putShort(apiVersions).putShort((short) 0).putInt(correlation).putShort((short) 0);
    return () -> {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.getOutputStream().write(request.array());
        byte[] reply = socket.getInputStream().readNBytes(8);
        if (reply.length < 8 || ByteBuffer.wrap(reply).getInt(4) != correlation) {
          throw new IOException("what listens there is not a Kafka broker");
        }
      }
    };
  }
}
