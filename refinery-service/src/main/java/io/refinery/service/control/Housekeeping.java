package io.refinery.service.control;

import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.LoadedDatasets;
import io.refinery.service.flow.StatusTopic;
import io.refinery.service.flow.Throughput;
import jakarta.inject.Singleton;

/** What an instance does about once a second: it refreshes figures, and removes unused files. */
@Singleton
record Housekeeping(
    CatalogFollower follower,
    Controller controller,
    CatalogMetrics metrics,
    StatusTopic statusTopic,
    LoadedDatasets datasets,
    Throughput throughput) {
  void run() {
    metrics.refresh(follower.current());
    if (controller.isActive()) {
      statusTopic.observe(follower.current());
    }
    if (follower.isLoaded()) {
      datasets.removeUnusedFiles();
      throughput.observe(follower.current().all(EntryKind.FLOW));
    }
  }
}
