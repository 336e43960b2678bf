package io.refinery.system.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Scanner;

/** Runs any number of {@code refinery} commands in one JVM, to spare each of them a start. */
final class CommandServer {
  /** Stands in for the launcher. Each piece of the answer starts with where it goes. */
  static final String CLIENT =
      """
      #!/usr/bin/env bash
      exec 3<>"/dev/tcp/127.0.0.1/$COMMAND_PORT"
      printf '%s\\0' $# "$@" >&3
      while IFS= read -r -d '' piece <&3; do
        case $piece in
          =*) exit "${piece:1}" ;;
          *) printf %s "${piece:1}" >&"${piece:0:1}" ;;
        esac
      done
      exit 70
      """;

  private CommandServer() {}

  public static void main(String[] port) throws IOException, ReflectiveOperationException {
    // The system tests are not compiled against the command.
    Method execute =
        Class.forName("io.refinery.cli.Refinery")
            .getMethod("execute", PrintWriter.class, PrintWriter.class, String[].class);
    try (ServerSocket server =
        new ServerSocket(Integer.parseInt(port[0]), 0, InetAddress.getLoopbackAddress())) {
      System.out.println("listening");
      while (true) {
        Socket client = server.accept();
        new Thread(() -> answer(client, execute)).start();
      }
    }
  }

  private static void answer(Socket client, Method execute) {
    try (client;
        Scanner request = new Scanner(client.getInputStream(), UTF_8).useDelimiter("\0")) {
      String[] arguments = new String[Integer.parseInt(request.next())];
      Arrays.setAll(arguments, index -> request.next());
      OutputStream answer = client.getOutputStream();
      Object status = execute.invoke(null, channel('1', answer), channel('2', answer), arguments);
      channel('=', answer).print(status);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static PrintWriter channel(char mark, OutputStream answer) {
    return new PrintWriter(
        new Writer() {
          @Override
          public void write(char[] text, int start, int length) throws IOException {
            answer.write((mark + new String(text, start, length) + '\0').getBytes(UTF_8));
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
  }
}
