package io.refinery.connectors.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends AnyFileStore {
  @TempDir Path root;

  @Override
  String url() {
    return root.toUri().toString();
  }

  @Test
  void onAShareWithoutHardLinksOneOfManyWritersGetsAName() throws Exception {
    FileStore share =
        new FolderStore(
            root,
            (link, existing) -> {
              throw new FileSystemException(link.toString(), null, "Operation not supported");
            });
    ExecutorService writers = Executors.newFixedThreadPool(4);
    for (int round = 0; round < 20; round++) {
      String name = "out/" + round;
      List<Callable<String>> tries = new ArrayList<>();
      for (String writer : List.of("a", "b", "c", "d")) {
        Path content = Files.writeString(scratch.resolve(writer), writer);
        tries.add(() -> share.createIfAbsent(name, content) ? writer : "");
      }
      StringBuilder winners = new StringBuilder();
      for (Future<String> result : writers.invokeAll(tries)) {
        winners.append(result.get());
      }
      assertThat(text(share, name)).hasSize(1).isEqualTo(winners.toString());
    }
    writers.shutdown();
    assertThat(names(share, "")).containsExactly("out/");
    assertThat(root.resolve("out").toFile().list()).hasSize(20);
  }

  @Test
  void aLinkIsFollowedOnlyIfItEndsInside() throws IOException {
    FileStore store = store();
    put(store, "real.csv", "inside");
    Path outside = Files.writeString(scratch.resolve("private.csv"), "outside");
    Files.createSymbolicLink(root.resolve("alias.csv"), root.resolve("real.csv"));
    Files.createSymbolicLink(root.resolve("file.csv"), outside);
    Files.createSymbolicLink(root.resolve("folder"), scratch);
    Files.createSymbolicLink(root.resolve("dangling.csv"), scratch.resolve("new.csv"));

    assertThat(text(store, "alias.csv")).isEqualTo("inside");
    assertThat(names(store, "")).containsExactly("alias.csv", "real.csv");
    for (String name :
        List.of("file.csv", "folder/private.csv", "folder/new/x.csv", "dangling.csv")) {
      assertThatThrownBy(() -> store.read(name)).isInstanceOf(DataRefusal.class);
      assertThatThrownBy(() -> store.write(name)).isInstanceOf(DataRefusal.class);
      assertThatThrownBy(() -> store.delete(name)).isInstanceOf(DataRefusal.class);
    }
    assertThatThrownBy(() -> store.list("folder/")).hasMessageContaining("leads out of");
    assertThat(scratch.toFile().list()).containsExactly("private.csv");
  }
}
