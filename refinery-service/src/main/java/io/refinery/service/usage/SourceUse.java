package io.refinery.service.usage;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.StoredSource;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.Subscription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one of an accepted version's sources reads.
 *
 * @param flow the flow whose output that is, if the source names one
 */
public record SourceUse(
    String name, Subscription subscription, Format format, @Nullable String flow) {
  /** In the order of the flow's text. */
  public static List<SourceUse> of(StoredVersion version) {
    List<String> written = version.getTargets().stream().map(TopicUse::getTopic).toList();
    return version.getSources().stream()
        .map(
            source ->
                new SourceUse(
                    source.getName(),
                    source.getPattern() == null
                        ? Subscription.of(source.getTopics())
                        : Subscription.matching(source.getPattern(), source.getExcepted(), written),
                    Format.valueOf(source.getFormat()),
                    source.getFlow()))
        .toList();
  }

  /** Whether any source of the version reads the topic, or would once it exists. */
  public static boolean anyReads(StoredVersion version, String topic) {
    return of(version).stream().anyMatch(source -> source.subscription.includes(topic));
  }

  public static StoredVersion.Builder store(
      List<SourceUse> sources, StoredVersion.Builder version) {
    return version.setSources(sources.stream().map(SourceUse::stored).toList());
  }

  /** The sources as they run, given the flow that they were settled for. */
  public static List<StreamSource> bind(List<SourceUse> sources, Flow flow) {
    return sources.stream().map(source -> source.in(flow)).toList();
  }

  public StreamSource in(Flow own) {
    int place = own.sourceNames().indexOf(name);
    return new StreamSource(place, name, own.source(place), subscription, format);
  }

  private StoredSource stored() {
    return new StoredSource(
        name,
        subscription.topics(),
        subscription.patternText(),
        format.name(),
        flow,
        subscription.excepted().stream().sorted().toList());
  }
}
