package io.refinery.service.catalog;

import io.refinery.contracts.Topics;
import io.refinery.contracts.stored.Leftover;
import io.refinery.contracts.stored.Progress;
import io.refinery.contracts.stored.Reply;
import io.refinery.contracts.stored.Retirement;
import io.refinery.contracts.stored.StoredAnswer;
import io.refinery.contracts.stored.StoredBreach;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredDelivery;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredMonitor;
import io.refinery.contracts.stored.StoredNotice;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.contracts.stored.TopicUse;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;

/** A kind of entry in the catalog. An entry's key is its kind's prefix, then its id. */
public record EntryKind<T extends SpecificRecord>(String prefix, Class<T> type) {
  public static final EntryKind<StoredFlow> FLOW = new EntryKind<>("flow/", StoredFlow.class);
  public static final EntryKind<StoredVersion> VERSION =
      new EntryKind<>("version/", StoredVersion.class);
  public static final EntryKind<Retirement> RETIREMENT =
      new EntryKind<>("retirement/", Retirement.class);
  public static final EntryKind<StoredDelivery> DELIVERY =
      new EntryKind<>("delivery/", StoredDelivery.class);
  public static final EntryKind<TopicUse> FORMER_REJECTS =
      new EntryKind<>("former-rejects/", TopicUse.class);
  public static final EntryKind<StoredDataset> DATASET =
      new EntryKind<>("dataset/", StoredDataset.class);
  public static final EntryKind<StoredDataset> DATASET_VERSION =
      new EntryKind<>("dataset-version/", StoredDataset.class);
  public static final EntryKind<StoredFeed> DATASET_FEED =
      new EntryKind<>("dataset-feed/", StoredFeed.class);
  public static final EntryKind<StoredDefinition> DEFINITION =
      new EntryKind<>("definition/", StoredDefinition.class);
  public static final EntryKind<StoredJob> JOB = new EntryKind<>("job/", StoredJob.class);
  public static final EntryKind<StoredRun> RUN = new EntryKind<>("run/", StoredRun.class);
  public static final EntryKind<Leftover> LEFTOVER = new EntryKind<>("leftover/", Leftover.class);
  public static final EntryKind<StoredWatch> WATCH =
      new EntryKind<>(Topics.WATCH_KEYS, StoredWatch.class);
  public static final EntryKind<StoredBreach> BREACH =
      new EntryKind<>("breach/", StoredBreach.class);
  public static final EntryKind<StoredMonitor> MONITOR =
      new EntryKind<>("monitor/", StoredMonitor.class);
  public static final EntryKind<StoredNotice> NOTICE =
      new EntryKind<>("notice/", StoredNotice.class);
  public static final EntryKind<StoredAnswer> ANSWER =
      new EntryKind<>("answer/", StoredAnswer.class);

  // There is one entry of each of these, with an empty id.
  static final EntryKind<Reply> REPLY = new EntryKind<>("reply/", Reply.class);
  static final EntryKind<Progress> PROGRESS = new EntryKind<>("progress/", Progress.class);

  private static final List<EntryKind<?>> ALL =
      List.of(
          FLOW,
          VERSION,
          RETIREMENT,
          DELIVERY,
          FORMER_REJECTS,
          DATASET,
          DATASET_VERSION,
          DATASET_FEED,
          DEFINITION,
          JOB,
          RUN,
          LEFTOVER,
          WATCH,
          BREACH,
          MONITOR,
          NOTICE,
          ANSWER,
          REPLY,
          PROGRESS);

  static Optional<EntryKind<?>> ofKey(String key) {
    return ALL.stream().filter(kind -> key.startsWith(kind.prefix)).findFirst();
  }
}
