package io.refinery.service.control;

import io.refinery.contracts.flow.ReadOptions;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.job.JobSettings;
import io.refinery.service.profile.ProfileSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses.
 *
 * @param data a folder of this instance's own, for what can be rebuilt
 * @param types which columns of an upload have their type inferred, unless it says
 */
public record ControlSettings(
    Path data,
    ReadOptions.Inference types,
    ServerConnections connections,
    JobSettings jobs,
    @Nullable String connectUrl,
    ProfileSettings profiles) {
  public ControlSettings(
      Path data, ReadOptions.Inference types, ServerConnections connections, JobSettings jobs) {
    this(data, types, connections, jobs, null, ProfileSettings.NONE);
  }
}
