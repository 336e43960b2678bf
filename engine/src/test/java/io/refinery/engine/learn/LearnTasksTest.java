package io.refinery.engine.learn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LearnTasksTest {
  @Test
  @SuppressWarnings("unchecked")
  void fourExamplesSolveNineInTenOfTheModelWrittenTasks() throws IOException {
    List<String> lines;
    try (InputStream tasks = getClass().getResourceAsStream("tasks.jsonl")) {
      lines = new String(tasks.readAllBytes(), UTF_8).lines().toList();
    }
    List<Object> unsolved = new ArrayList<>();
    for (String line : lines) {
      Map<String, Object> task = (Map<String, Object>) Json.parse(line);
      if (new Sheet((List<String>) task.get("columns"), (List<List<String>>) task.get("rows"))
              .teach(4)
          == null) {
        unsolved.add(task.get("name"));
      }
    }

    assertThat(lines).hasSizeGreaterThanOrEqualTo(100);
    assertThat(unsolved).hasSizeLessThanOrEqualTo(lines.size() / 10);
  }
}
