package io.refinery.service.job;

import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.dataset.PartStore;
import java.nio.file.Path;
import java.time.InstantSource;
import org.apache.avro.specific.SpecificRecord;

/**
 * What the runs of one instance have in common.
 *
 * @param folder holds a folder for each run that is under way
 */
public record JobContext(
    String instance,
    Path folder,
    JobSettings settings,
    ControllerClient requests,
    PartStore parts,
    DatasetFeeds feeds,
    ServerConnections connections,
    InstantSource clock) {

  /** Asks the controller about a run, and throws {@link DeclinedException} if it says no. */
  void ask(StoredRun run, SpecificRecord action) {
    DeclinedException.unlessMet(
        requests.command(run.getJob(), new RunRequest(run.getProject(), action)));
  }
}
