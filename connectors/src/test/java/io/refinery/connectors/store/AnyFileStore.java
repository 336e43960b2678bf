package io.refinery.connectors.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for every kind of store. */
abstract class AnyFileStore {
  @TempDir Path scratch;

  /** A URL of a place that is empty when each test begins. */
  abstract String url();

  static FileStore open(String url, Access access) {
    return ((FileConnection) ConnectionUrls.connect("files", access, url, null)).store();
  }

  FileStore store() {
    return open(url(), Access.WRITE);
  }

  static void put(FileStore store, String name, String text) {
    try (OutputFile file = store.write(name)) {
      file.next().put(text.getBytes(UTF_8));
      file.finish();
      file.commit();
    }
  }

  static String text(FileStore store, String name) {
    try (InputFile file = store.read(name)) {
      return new String(file.start(1_000), UTF_8);
    }
  }

  static List<String> names(FileStore store, String prefix) {
    return store.list(prefix).stream().map(FileStore.Entry::name).toList();
  }

  @Test
  void aFileChangesOnlyWhenItIsCommitted() {
    FileStore store = store();
    put(store, "out/a b+c%20.csv", "old");
    try (OutputFile abandoned = store.write("out/a b+c%20.csv")) {
      abandoned.next().put("new".getBytes(UTF_8));
      abandoned.finish();
      assertThat(names(store, "out/")).containsExactly("out/a b+c%20.csv");
    }
    assertThat(text(store, "out/a b+c%20.csv")).isEqualTo("old");
    put(store, "./out//a b+c%20.csv", "");
    assertThat(text(store, "out/a b+c%20.csv")).isEmpty();
  }

  @Test
  void listsOneLevelInOrder() {
    FileStore store = store();
    List.of("b.csv", "a/2.csv", "a/10.csv", "a/deep/x.csv")
        .forEach(name -> put(store, name, "abc"));
    assertThat(names(store, "")).containsExactly("a/", "b.csv");
    assertThat(names(store, "a/")).containsExactly("a/10.csv", "a/2.csv", "a/deep/");
    assertThat(names(store, "a/1")).containsExactly("a/10.csv");
    assertThat(names(store, "none/")).isEmpty();
    assertThat(store.list("a/", 1)).extracting(FileStore.Entry::size).containsExactly(3L);
    store.delete("b.csv");
    store.delete("b.csv");
    assertThat(names(store, "")).containsExactly("a/");
  }

  @Test
  void theFirstToCreateAFileKeepsIt() throws IOException {
    FileStore store = store();
    assertThat(store.createIfAbsent("p/0.csv", Files.writeString(scratch.resolve("1"), "first")))
        .isTrue();
    assertThat(store.createIfAbsent("p/0.csv", Files.writeString(scratch.resolve("2"), "second")))
        .isFalse();
    assertThat(text(store, "p/0.csv")).isEqualTo("first");
  }

  @Test
  void aFileOfSeveralPartsArrivesWhole() throws IOException {
    byte[] content = new byte[2 * S3Upload.PART_BYTES + 17];
    new Random(1).nextBytes(content);
    FileStore store = store();
    assertThat(store.createIfAbsent("big", Files.write(scratch.resolve("big"), content))).isTrue();
    try (InputFile file = store.read("big")) {
      assertThat(Arrays.mismatch(file.stream(0).readAllBytes(), content)).isEqualTo(-1);
    }
  }

  @Test
  void noNameLeadsOutside() {
    FileStore store = store();
    for (String name :
        List.of("../x.csv", "a/../../x.csv", scratch + "/x.csv", "a\0b", "", "a/", ".")) {
      assertThatThrownBy(() -> store.read(name)).isInstanceOf(DataRefusal.class);
      assertThatThrownBy(() -> store.write(name)).isInstanceOf(DataRefusal.class);
    }
    assertThatThrownBy(() -> store.list("../")).isInstanceOf(DataRefusal.class);
  }

  @Test
  void aMissingFileIsRefusedByName() {
    assertThatThrownBy(() -> store().read("none.csv"))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("none.csv cannot be read: there is no such file");
  }

  @Test
  void aConnectionForReadingChangesNothing() {
    put(store(), "a.csv", "kept");
    FileStore source = open(url(), Access.READ);
    assertThatThrownBy(() -> source.write("a.csv")).hasMessageContaining("only for reading");
    assertThatThrownBy(() -> source.delete("a.csv")).hasMessageContaining("only for reading");
    assertThatThrownBy(() -> source.createIfAbsent("b.csv", scratch))
        .hasMessageContaining("only for reading");
    assertThat(text(source, "a.csv")).isEqualTo("kept");
    assertThat(store().isSameFile("./a.csv", source, "a.csv")).isTrue();
    assertThat(source.isSameFile("a.csv", store(), "b.csv")).isFalse();
  }
}
