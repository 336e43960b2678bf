package io.refinery.engine.step;

import io.refinery.engine.dataset.Datasets;
import java.time.Clock;

/** What a flow is compiled for, and what it may use there. */
public record Environment(
    Mode mode,
    Datasets datasets,
    Clock clock,
    Secrets secrets,
    boolean isPublished,
    boolean keysAsSpelt) {
  public Environment(Mode mode, Datasets datasets, Clock clock, Secrets secrets) {
    this(mode, datasets, clock, secrets, false, false);
  }

  public Environment(Mode mode, Datasets datasets, Clock clock) {
    this(mode, datasets, clock, Secrets.ofProcess());
  }

  /** For a version that was accepted once, and must run on though a newer rule would refuse it. */
  public Environment published() {
    return new Environment(mode, datasets, clock, secrets, true, keysAsSpelt);
  }

  /** For a version whose stored keys tell composed from decomposed letters, and must be found. */
  public Environment withKeysAsSpelt(boolean asSpelt) {
    return new Environment(mode, datasets, clock, secrets, isPublished, asSpelt);
  }

  public enum Mode {
    /** The input has an end: a file, a dataset or a sample. */
    BOUNDED,
    STREAM
  }

  public static Environment bounded(Datasets datasets) {
    return new Environment(Mode.BOUNDED, datasets, Clock.systemUTC());
  }

  public static Environment stream(Datasets datasets) {
    return new Environment(Mode.STREAM, datasets, Clock.systemUTC());
  }
}
