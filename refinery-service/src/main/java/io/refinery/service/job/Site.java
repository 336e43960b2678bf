package io.refinery.service.job;

import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.Declined;
import io.refinery.service.catalog.Requests;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.Feeds;
import io.refinery.service.dataset.PartStore;
import java.nio.file.Path;
import java.time.InstantSource;
import org.apache.avro.specific.SpecificRecord;

/**
 * What the runs of one instance have in common.
 *
 * @param folder holds a folder for each run that is under way
 */
public record Site(
    String instance,
    Path folder,
    JobSettings settings,
    Requests requests,
    PartStore parts,
    Feeds feeds,
    ServerConnections connections,
    InstantSource clock) {

  /** Asks the controller about a run, and throws {@link Declined} if it says no. */
  void ask(StoredRun run, SpecificRecord action) {
    Declined.unlessMet(requests.command(run.getJob(), new RunRequest(run.getProject(), action)));
  }
}
