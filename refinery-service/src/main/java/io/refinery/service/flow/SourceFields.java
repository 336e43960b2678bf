package io.refinery.service.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.row.Fields;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.diff.SourceRecords;
import io.refinery.service.sample.TopicSampler;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.SourceRecord;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What the fields of a flow's source mostly hold, so that a correction can be typed like them. */
@Singleton
public record SourceFields(CatalogFollower follower, TopicSampler recent, RecordFormats formats) {
  private static final int RECORDS = 500;

  @Schema(description = "A field of a flow's source.")
  public record SourceField(
      String name,
      @Schema(
              description = "What it mostly holds. Digits are numbers that are written as text.",
              enumeration = {"text", "digits", "number", "boolean", "json"})
          String holds) {}

  /** Those that have a value in some recent record of this source, or else of the first. */
  public List<SourceField> of(String flow, @Nullable String source) {
    StoredVersion live = Flows.requireLatest(follower.fresh(), flow);
    List<SourceUse> sources = SourceUse.of(live);
    SourceUse chosen =
        sources.stream()
            .filter(each -> each.name().equals(source))
            .findFirst()
            .orElse(sources.get(0));
    SourceReader reader = formats.reader(chosen.in(ProjectBlocks.frozen(live)));
    Map<String, Map<String, Integer>> votes = new LinkedHashMap<>();
    try {
      for (SourceRecord record : SourceRecords.recent(List.of(chosen), RECORDS, recent)) {
        if (record.value() != null
            && reader.value(record.value(), record.headers()) instanceof Fields fields) {
          count(fields, votes);
        }
      }
    } catch (UnavailableException away) {
      throw new UnavailableException("the records cannot be read, as " + away.getMessage(), away);
    }
    return votes.entrySet().stream()
        .map(
            field ->
                new SourceField(
                    field.getKey(),
                    Collections.max(field.getValue().entrySet(), Map.Entry.comparingByValue())
                        .getKey()))
        .toList();
  }

  /** Words count for less, since they are what strays into fields of every other kind. */
  private static void count(Fields fields, Map<String, Map<String, Integer>> votes) {
    for (int field = 0; field < fields.shape().size(); field++) {
      String name = fields.shape().name(field);
      Object value = fields.value(field);
      if (value != null && (votes.size() < Limits.COLUMNS || votes.containsKey(name))) {
        String kind = kindOf(value);
        votes
            .computeIfAbsent(name, first -> new LinkedHashMap<>())
            .merge(kind, kind.equals("text") ? 1 : 3, Integer::sum);
      }
    }
  }

  private static String kindOf(Object value) {
    Type type = Values.typeOf(value);
    return switch (type) {
      case STRING -> NumberText.isBareNumber((String) value) ? "digits" : "text";
      case BOOLEAN -> "boolean";
      case LIST, OBJECT -> "json";
      default -> type.isNumber() ? "number" : "text";
    };
  }
}
