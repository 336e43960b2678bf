package io.refinery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * What each release has stored, kept in {@code stored-formats/RELEASE/KIND.json}. A fixture is
 * bytes by name, such as a folder's files or a store's entries.
 */
public final class Fixtures {
  private static final String RELEASE = "0.2";
  private static final String HEX = "hex:";
  private static final ObjectMapper JSON = new ObjectMapper();

  private Fixtures() {}

  /**
   * Every release's fixture of a kind. A release that left the format alone needs none.
   *
   * @param writer makes this release's, and is called only if {@code REFINERY_FIXTURES} is {@code
   *     write}
   */
  public static List<Map<String, byte[]>> of(String kind, Callable<Map<String, byte[]>> writer)
      throws Exception {
    if ("write".equals(System.getenv("REFINERY_FIXTURES"))) {
      Map<String, String> texts = new TreeMap<>();
      writer.call().forEach((name, bytes) -> texts.put(name, asText(bytes)));
      Files.createDirectories(folder().resolve(RELEASE));
      Files.writeString(
          current(kind), JSON.writerWithDefaultPrettyPrinter().writeValueAsString(texts) + "\n");
    }
    List<Map<String, byte[]>> fixtures = new ArrayList<>();
    try (Stream<Path> releases = Files.list(folder())) {
      for (Path file : releases.map(each -> each.resolve(kind + ".json")).sorted().toList()) {
        if (Files.exists(file)) {
          Map<String, byte[]> fixture = new TreeMap<>();
          JSON.readTree(file.toFile())
              .forEachEntry((name, text) -> fixture.put(name, asBytes(text.asText())));
          fixtures.add(fixture);
        }
      }
    }
    if (fixtures.isEmpty()) {
      throw new IllegalStateException(
          current(kind) + " is missing; see docs/internals/stored-formats.md");
    }
    return fixtures;
  }

  private static Path current(String kind) {
    return folder().resolve(RELEASE).resolve(kind + ".json");
  }

  public static Path checkout() {
    Path folder = Path.of("").toAbsolutePath();
    return Files.exists(folder.resolve("mvnw")) ? folder : folder.resolve("..").normalize();
  }

  /** The files in a folder and below it. */
  public static Map<String, byte[]> pack(Path folder) throws Exception {
    Map<String, byte[]> fixture = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        fixture.put(folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return fixture;
  }

  /** Gives a new folder within this one, which holds the fixture's files. */
  public static Path unpack(Map<String, byte[]> fixture, Path within) throws Exception {
    Path folder = Files.createTempDirectory(within, "fixture");
    for (Map.Entry<String, byte[]> entry : fixture.entrySet()) {
      Path file = folder.resolve(entry.getKey());
      Files.createDirectories(Objects.requireNonNull(file.getParent()));
      Files.write(file, entry.getValue());
    }
    return folder;
  }

  private static Path folder() {
    return checkout().resolve("stored-formats");
  }

  private static String asText(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    boolean isPlain =
        Arrays.equals(text.getBytes(UTF_8), bytes)
            && !text.startsWith(HEX)
            && text.chars().allMatch(letter -> letter >= ' ' || letter == '\n');
    return isPlain ? text : HEX + HexFormat.of().formatHex(bytes);
  }

  private static byte[] asBytes(String text) {
    return text.startsWith(HEX)
        ? HexFormat.of().parseHex(text.substring(HEX.length()))
        : text.getBytes(UTF_8);
  }
}
