package io.refinery.runner.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillingSorterTest {
  @TempDir Path folder;

  private SpillingWorkspace workspace(long memory, Path spillTo) {
    return new SpillingWorkspace(new SpillSpace(memory, spillTo), new JsonRowReader());
  }

  @Test
  void sortsStablyUnderAnyBudget() {
    Random random = new Random(1);
    for (long memory : new long[] {1, 3_000, 200_000, 100_000_000}) {
      List<String> expected = new ArrayList<>();
      try (SpillingWorkspace workspace = workspace(memory, folder)) {
        Sorter sorter = workspace.sorter();
        for (int i = 0; i < 2_000; i++) {
          byte[] key = new byte[random.nextInt(11)];
          for (int at = 0; at < key.length; at++) {
            key[at] = (byte) (random.nextInt(4) == 0 ? -1 : 0);
          }
          String value = i + "x".repeat(i % 500 == 0 ? 70_000 : random.nextInt(40));
          sorter.add(key, value.getBytes(UTF_8));
          expected.add(HexFormat.of().formatHex(key) + " " + value);
        }
        expected.sort(Comparator.comparing(entry -> entry.substring(0, entry.indexOf(' '))));
        Cursor one = sorter.read();
        Cursor other = sorter.read();
        assertThat(drain(one)).isEqualTo(expected);
        assertThat(drain(other)).isEqualTo(expected);
      }
    }
  }

  @Test
  void leavesTheDiskAloneWhileMemoryLasts() {
    try (SpillingWorkspace workspace = workspace(10_000, folder.resolve("missing"))) {
      Sorter sorter = workspace.sorter();
      sorter.add(new byte[] {2}, "b".getBytes(UTF_8));
      sorter.add(new byte[] {1}, "a".getBytes(UTF_8));
      assertThat(drain(sorter.read())).containsExactly("01 a", "02 b");
    }
  }

  @Test
  void sortersAndTablesShareOneBudget() {
    try (SpillingWorkspace workspace = workspace(10_000, folder.resolve("missing"))) {
      assertThat(workspace.allowance().take(4_000)).isTrue();
      assertThat(workspace.allowance().take(4_000)).isFalse();
      workspace.sorter().add(new byte[0], new byte[4_000]);
      assertThatThrownBy(() -> workspace.sorter().add(new byte[0], new byte[4_000]))
          .isInstanceOf(SpillFailure.class)
          .hasMessageContainingAll(
              "missing", "there is no such file or folder", "REFINERY_SPILL_DIR");
    }
  }

  @Test
  void leavesNoFileBehind() {
    try (SpillingWorkspace workspace = workspace(1, folder)) {
      workspace.sorter().add(new byte[1], new byte[1]);
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static List<String> drain(Cursor cursor) {
    List<String> entries = new ArrayList<>();
    for (; cursor.hasEntry(); cursor.advance()) {
      entries.add(HexFormat.of().formatHex(cursor.key()) + " " + new String(cursor.value(), UTF_8));
    }
    return entries;
  }
}
