package io.refinery.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.value.Json;
import io.refinery.sinks.OwnershipLostException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How far a partition's files have got, in small files beside them. {@code N.begun} names the
 * offsets of the file that follows offset N; only one task can create it, so files never overlap.
 * {@code N.done} says that all before N is published, even if users have since moved the files.
 */
final class FileOffsets {
  private static final String BEGUN = ".begun";
  private static final String DONE = ".done";
  private static final Pattern MARK = Pattern.compile("\\d{20}\\.(begun|done)");
  private static final long FORMAT_VERSION = 1;

  /** The offsets of a file's first and last record. Those between may have gaps. */
  record Range(long first, long last) {}

  private final FileStore store;
  private final String folder;
  private final TopicPartition partition;
  private long position;
  private @Nullable Range unfinished;
  private @Nullable String schema;

  FileOffsets(FileStore store, String filesFolder, TopicPartition partition) {
    this.store = store;
    this.partition = partition;
    folder = filesFolder + ".refinery/" + partition + "/";
    List<String> marks = list();
    position = marks.stream().mapToLong(this::positionOf).max().orElse(0);
    if (marks.contains(name(DONE))) {
      schema = (String) read(DONE).get("schema");
    }
    if (marks.contains(name(BEGUN))) {
      Map<?, ?> range = read(BEGUN);
      unfinished =
          new Range(
              (long) requireNonNull(range.get("first")), (long) requireNonNull(range.get("last")));
    }
  }

  static String padded(long offset) {
    return String.format(Locale.ROOT, "%020d", offset);
  }

  TopicPartition partition() {
    return partition;
  }

  OptionalLong next() {
    return position == 0 ? OptionalLong.empty() : OptionalLong.of(position);
  }

  /** The file that was begun, if one was and is not done. */
  @Nullable Range unfinished() {
    return unfinished;
  }

  /** That of the last file, when these marks were read. */
  @Nullable String schema() {
    return schema;
  }

  void begin(Range range) {
    if (!create(BEGUN, Map.of("first", range.first(), "last", range.last()))) {
      throw OwnershipLostException.overtaken(partition);
    }
    unfinished = range;
  }

  /** Old marks are removed, so a task that is far behind can begin a file that was begun before. */
  void requireCurrent() {
    List<String> marks = list();
    if (marks.stream().anyMatch(mark -> positionOf(mark) > position)
        || (unfinished == null && marks.contains(name(BEGUN)))) {
      throw OwnershipLostException.overtaken(partition);
    }
  }

  void finish(Range range, @Nullable String filesSchema) {
    position = range.last() + 1;
    unfinished = null;
    create(DONE, filesSchema == null ? Map.of() : Map.of("schema", filesSchema));
    list().stream().filter(mark -> positionOf(mark) < position).forEach(store::delete);
  }

  private List<String> list() {
    return store.list(folder).stream()
        .map(FileStore.Entry::name)
        .filter(name -> MARK.matcher(name.substring(name.lastIndexOf('/') + 1)).matches())
        .toList();
  }

  private long positionOf(String mark) {
    return Long.parseLong(mark.substring(mark.lastIndexOf('/') + 1, mark.lastIndexOf('.')));
  }

  private String name(String kind) {
    return folder + padded(position) + kind;
  }

  private boolean create(String kind, Map<String, Object> members) {
    Map<String, Object> content = new TreeMap<>(members);
    content.put("format", FORMAT_VERSION);
    try (PrivateTempFile draft = new PrivateTempFile("json")) {
      Files.writeString(draft.path(), Json.write(content));
      return store.createIfAbsent(name(kind), draft.path());
    } catch (IOException e) {
      throw new DataFailure("the worker cannot write a temporary file", e);
    }
  }

  private Map<?, ?> read(String kind) {
    String text;
    try (InputFile file = store.read(name(kind))) {
      text = new String(file.stream(0).readAllBytes(), UTF_8);
    } catch (DataRefusal gone) {
      requireCurrent();
      throw gone;
    } catch (IOException e) {
      throw new DataFailure(store.address(name(kind)) + " could not be read", e);
    }
    if (Json.parse(text) instanceof Map<?, ?> mark
        && Objects.equals(mark.get("format"), FORMAT_VERSION)) {
      return mark;
    }
    throw new DataRefusal(store.address(name(kind)) + " is damaged, or a newer release wrote it");
  }
}
