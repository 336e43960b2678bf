package io.refinery.profiles.config;

import io.refinery.contracts.Topics;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses.
 *
 * @param application names the consumer groups and topics that the instances share
 * @param data a folder of this instance's own, for what can be rebuilt
 * @param address the host and port at which other instances reach this one
 * @param retention how long an hour is kept after its last record was profiled
 * @param partitions over how many stores the topics are spread; it counts only at the first start
 * @param token what the profile service is shown, if it is guarded
 */
public record ProfileSettings(
    String application,
    Path data,
    String address,
    Duration retention,
    int partitions,
    @Nullable String token) {

  public String changesTopic() {
    return application + "-changes";
  }

  public String readersGroup() {
    return application + Topics.READERS;
  }
}
