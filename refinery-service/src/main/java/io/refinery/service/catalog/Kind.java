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
public record Kind<T extends SpecificRecord>(String prefix, Class<T> type) {
  public static final Kind<StoredFlow> FLOW = new Kind<>("flow/", StoredFlow.class);
  public static final Kind<StoredVersion> VERSION = new Kind<>("version/", StoredVersion.class);
  public static final Kind<Retirement> RETIREMENT = new Kind<>("retirement/", Retirement.class);
  public static final Kind<StoredDelivery> DELIVERY = new Kind<>("delivery/", StoredDelivery.class);
  public static final Kind<TopicUse> FORMER_REJECTS = new Kind<>("former-rejects/", TopicUse.class);
  public static final Kind<StoredDataset> DATASET = new Kind<>("dataset/", StoredDataset.class);
  public static final Kind<StoredDataset> DATASET_VERSION =
      new Kind<>("dataset-version/", StoredDataset.class);
  public static final Kind<StoredFeed> DATASET_FEED = new Kind<>("dataset-feed/", StoredFeed.class);
  public static final Kind<StoredDefinition> DEFINITION =
      new Kind<>("definition/", StoredDefinition.class);
  public static final Kind<StoredJob> JOB = new Kind<>("job/", StoredJob.class);
  public static final Kind<StoredRun> RUN = new Kind<>("run/", StoredRun.class);
  public static final Kind<Leftover> LEFTOVER = new Kind<>("leftover/", Leftover.class);
  public static final Kind<StoredWatch> WATCH = new Kind<>(Topics.WATCH_KEYS, StoredWatch.class);
  public static final Kind<StoredBreach> BREACH = new Kind<>("breach/", StoredBreach.class);
  public static final Kind<StoredMonitor> MONITOR = new Kind<>("monitor/", StoredMonitor.class);
  public static final Kind<StoredNotice> NOTICE = new Kind<>("notice/", StoredNotice.class);
  public static final Kind<StoredAnswer> ANSWER = new Kind<>("answer/", StoredAnswer.class);

  // There is one entry of each of these, with an empty id.
  static final Kind<Reply> REPLY = new Kind<>("reply/", Reply.class);
  static final Kind<Progress> PROGRESS = new Kind<>("progress/", Progress.class);

  private static final List<Kind<?>> ALL =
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

  static Optional<Kind<?>> ofKey(String key) {
    return ALL.stream().filter(kind -> key.startsWith(kind.prefix)).findFirst();
  }
}
