package io.refinery.service.profile;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.DeclinedException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest version of a flow, with what profiles and monitors need of its text. */
public record PublishedFlow(
    StoredVersion version, Flow flow, String incarnation, boolean isProfiled) {

  public String name() {
    return version.getFlow();
  }

  /** The topic that stands for a side. A target is named as the flow names it. */
  public String topic(Monitor.Side side, @Nullable String target) {
    if (side == Monitor.Side.INPUT) {
      return version.getSource().getTopic();
    }
    List<String> names = flow.targets().stream().map(Target::name).toList();
    int place = target == null ? 0 : names.indexOf(target);
    if (place < 0) {
      throw DeclinedException.unknown("target", String.valueOf(target), names);
    } else if (target == null && names.size() > 1) {
      throw DeclinedException.refused(
          name(),
          name() + " has several targets; give the target as one of: " + String.join(", ", names));
    }
    return version.getTargets().get(place).getTopic();
  }

  List<TopicUse> topics() {
    return Stream.concat(Stream.of(version.getSource()), version.getTargets().stream()).toList();
  }

  /** The record timestamp at which the flow began to read its source, or 0 for its start. */
  long start() {
    Start start = flow.source().start();
    if (start instanceof Start.At at) {
      return at.time().toEpochMilli();
    }
    return start instanceof Start.Latest ? version.getAcceptedAt() : 0;
  }
}
