package io.refinery.local.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;

/** Every change to the registry, one line of JSON each, on disk before it is acknowledged. */
final class Journal implements AutoCloseable {
  private static final int FORMAT_VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path path;
  private final FileChannel file;
  private long end;

  Journal(Path folder) throws IOException {
    path = Files.createDirectories(folder).resolve("schemas.jsonl");
    file =
        FileChannel.open(
            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  /** Takes the file for this process and hands over its changes, oldest first. */
  void replay(Consumer<JsonNode> change) throws IOException {
    if (!lock()) {
      throw new IOException("another schema registry is using " + path);
    }
    byte[] bytes = Channels.newInputStream(file).readAllBytes();
    // A last line without its end was cut off by a crash, before anyone was told of it.
    int whole = bytes.length;
    while (whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    end = whole;
    List<String> lines = new String(bytes, 0, whole, UTF_8).lines().toList();
    if (lines.isEmpty()) {
      append(JSON.createObjectNode().put("format", FORMAT_VERSION));
    } else if (JSON.readTree(lines.get(0)).path("format").asInt() != FORMAT_VERSION) {
      throw new IOException(path + " is in a format that this release does not know");
    }
    for (int line = 1; line < lines.size(); line++) {
      change.accept(JSON.readTree(lines.get(line)));
    }
  }

  void append(JsonNode change) throws IOException {
    ByteBuffer line = ByteBuffer.wrap((change + "\n").getBytes(UTF_8));
    file.truncate(end);
    while (line.hasRemaining()) {
      file.write(line, end + line.position());
    }
    file.force(true);
    end += line.limit();
  }

  private boolean lock() throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
