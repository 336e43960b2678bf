package io.refinery.service.stream.task;

import io.refinery.service.stream.format.Outage;
import io.refinery.service.stream.format.RecordFormats;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.ledger.Trail;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Picks the version for each of a task's records and rows. */
final class Refiners {
  private final Supervision supervision;
  private final RecordFormats formats;
  private final Clock clock;
  private final KeptObservations observations;
  private @Nullable Refiner newest;
  private @Nullable Refiner older;

  Refiners(
      Supervision supervision,
      RecordFormats formats,
      Clock clock,
      KeyValueStore<byte[], byte[]> store) {
    observations = new KeptObservations(store);
    this.supervision = supervision;
    this.formats = formats;
    this.clock = clock;
  }

  Refiner newest() {
    newest = forVersion(supervision.newest(), newest);
    return newest;
  }

  /** Throws an {@link Outage} until that version is ready. */
  Refiner of(int version) {
    older = forVersion(supervision.version(version), older);
    return older;
  }

  /** Runs a source record, under a version no older than the one its partition has reached. */
  Refiner.Run start(SourceRecord record, int reached) {
    requireDatasets(record.trail());
    Refiner refiner = newest();
    if (refiner.ready().number() < reached) {
      throw new Outage(
          "version " + reached + " has not reached this instance yet",
          () -> supervision.newest().number() >= reached);
    }
    return refiner.start(record);
  }

  /** Runs a shuffled row under the version that it started with. */
  Refiner.Run resume(Parcel parcel, KeyStates states, Windows windows) {
    Fate.Waiting waiting = (Fate.Waiting) parcel.fate();
    requireDatasets(parcel.source().trail());
    Refiner current = newest();
    if (parcel.version() == current.ready().number()) {
      older = null;
      return current.resume(parcel.source(), waiting, states, windows);
    }
    Refiner own = of(parcel.version());
    Refiner.Run run = own.resume(parcel.source(), waiting, states, windows);
    if (run.failure() == null || parcel.version() > current.ready().number()) {
      return run;
    }
    // Only a newer version can mend a failure, so the record starts again under that, provided it
    // comes straight back to the same key's state. If not, the failure stands as a reject.
    if (waiting.alone()) {
      List<Fate> again = current.start(parcel.source()).fates();
      if (again.size() == 1
          && again.get(0) instanceof Fate.Waiting anew
          && Arrays.equals(anew.key(), waiting.key())
          && current.stepOf(anew).stateId().equals(own.stepOf(waiting).stateId())) {
        return current.resume(parcel.source(), anew, states, windows);
      }
    }
    return run.withFailureAsReject();
  }

  void save() {
    observations.save();
  }

  private void requireDatasets(Trail trail) {
    if (trail.isReplay() && !supervision.hasDatasets(trail.datasets())) {
      throw new Outage(
          "a dataset that the replay needs is being indexed",
          () -> supervision.hasDatasets(trail.datasets()));
    }
  }

  private Refiner forVersion(ReadyVersion ready, @Nullable Refiner last) {
    @SuppressWarnings("ReferenceEquality") // Each change makes a new one, and this runs per record.
    boolean unchanged = last != null && last.ready() == ready;
    if (last != null && unchanged) {
      return last;
    }
    Refiner refiner = new Refiner(ready, formats, clock);
    observations.restore(ready);
    return refiner;
  }
}
