package io.refinery.service.project;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a draft is stored: as JSON, so that its flow may be in any state. */
public final class DraftRules implements DefinitionRules {
  public static final String KIND = "draft";
  private static final int FORMAT = 1;
  private static final String CHART = "chart:";
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Content(int format, @Nullable String flow, @Nullable Map<String, Object> extras) {}

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public void check(StoredDefinition definition, Catalog catalog) {
    var unused = read(definition);
  }

  /** A draft has no earlier versions to go back to. */
  @Override
  public @Nullable String lossBy(StoredDefinition before, String text) {
    Draft old = read(before);
    Draft next = read(StoredDefinition.newBuilder(before).setText(text).build());
    List<String> losses = new ArrayList<>();
    if (!old.flow().equals(next.flow())) {
      losses.add("its present source, steps and targets");
    }
    long charts =
        old.extras().entrySet().stream()
            .filter(
                extra ->
                    extra.getKey().startsWith(CHART)
                        && !Objects.equals(extra.getValue(), next.extras().get(extra.getKey())))
            .count();
    if (charts > 0) {
      losses.add(
          charts == 1
              ? "a chart that is new or changed since the export"
              : charts + " charts that are new or changed since the export");
    }
    return losses.isEmpty()
        ? null
        : "the draft " + old.name() + " loses " + String.join(", and ", losses);
  }

  /** The draft's flow, which need not be valid. */
  public static String flowOf(StoredDefinition stored) {
    return read(stored).flow();
  }

  /** What is stored for this draft with another flow. */
  public static String withFlow(StoredDefinition stored, String flow) {
    return write(flow, read(stored).extras());
  }

  static String write(String flow, Map<String, Object> extras) {
    return JSON.valueToTree(new Content(FORMAT, flow, extras)).toString();
  }

  static Draft read(StoredDefinition stored) {
    Content content;
    try {
      content = JSON.readValue(stored.getText(), Content.class);
    } catch (JsonProcessingException e) {
      content = null;
    }
    if (content == null
        || content.format != FORMAT
        || content.flow == null
        || content.extras == null) {
      throw DeclinedException.refused(
          stored.getName(), "this is not a draft as the studio saves one");
    }
    return new Draft(
        stored.getName(),
        stored.getVersion(),
        Instant.ofEpochMilli(stored.getSavedAt()).toString(),
        content.flow,
        content.extras);
  }
}
