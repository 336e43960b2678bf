package io.refinery.service.control;

import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.BaseVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.Definitions;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns down a change that was based on another version than the one that stands. */
final class VersionCheck {
  private VersionCheck() {}

  static void require(Request request, @Nullable AuditEvent event, Catalog catalog) {
    BaseVersion base = request.base();
    if (base == null || event == null) {
      return;
    }
    String name = request.name();
    BaseVersion now = standing(event, name, catalog);
    if (base.number() == now.number()
        && (base.accepted() == null || base.accepted().equals(now.accepted()))) {
      return;
    }
    String news;
    if (now.number() == 0) {
      news = "has been deleted";
    } else if (base.number() == 0) {
      news = "exists already";
    } else if (now.number() <= base.number()) {
      news = "has been deleted and made anew";
    } else {
      news = "has gone from version %d to %d".formatted(base.number(), now.number());
    }
    throw new DeclinedException(
        Verdict.of(
            name,
            Verdict.Outcome.STALE,
            now.number() == 0 ? null : now.number(),
            "nothing was done, as the %s %s %s; look at it as it is now, and decide again"
                .formatted(event.kind(), name, news)));
  }

  private static BaseVersion standing(AuditEvent event, String name, Catalog catalog) {
    if (event.kind().equals("flow")) {
      StoredFlow flow = catalog.find(EntryKind.FLOW, name);
      StoredVersion latest = flow == null ? null : catalog.version(name, flow.getVersion());
      return latest == null
          ? new BaseVersion(0, null)
          : new BaseVersion(
              latest.getNumber(), Instant.ofEpochSecond(latest.getAcceptedAt() / 1_000).toString());
    } else if (event.kind().equals("dataset")) {
      StoredDataset dataset = catalog.find(EntryKind.DATASET, name);
      return new BaseVersion(dataset == null ? 0 : dataset.getVersion(), null);
    }
    StoredDefinition definition =
        event.before() == null
            ? null
            : Definitions.find(catalog, event.kind(), event.before(), name);
    return new BaseVersion(definition == null ? 0 : definition.getVersion(), null);
  }
}
