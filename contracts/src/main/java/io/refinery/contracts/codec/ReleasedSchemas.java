package io.refinery.contracts.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** The schemas with which earlier releases wrote their records, one on each line of a resource. */
final class ReleasedSchemas {
  private static final String FIRST = "0.1";
  private static final List<String> RELEASES = List.of(FIRST);

  private ReleasedSchemas() {}

  /** Every form that this record has been released in. */
  static List<Schema> of(Schema current) {
    return RELEASES.stream().flatMap(release -> in(release, current)).toList();
  }

  /** The first release stored no fingerprint, so its schemas are found by name alone. */
  static Optional<Schema> first(Schema current) {
    return in(FIRST, current).findFirst();
  }

  private static Stream<Schema> in(String release, Schema current) {
    // The lines are in Avro's canonical form, which starts with the full name.
    String start = "{\"name\":\"" + current.getFullName() + "\"";
    try (InputStream lines =
        ReleasedSchemas.class.getResourceAsStream("schemas-" + release + ".jsonl")) {
      return new String(Objects.requireNonNull(lines).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(start))
          .map(line -> new Schema.Parser().parse(line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
