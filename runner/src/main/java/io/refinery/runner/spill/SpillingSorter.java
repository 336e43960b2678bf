package io.refinery.runner.spill;

import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Sorts in memory while the budget lasts, and beyond that by merging sorted runs from a file. */
final class SpillingSorter implements Sorter, MemoryBudget.Spillable {
  /** A cursor's buffers are outside the budget, so they may take only a small share of its size. */
  private static final int BUDGET_PER_CURSOR = 16;

  private final MemoryBudget budget;
  private final Allowance whileRead;
  private final Path folder;
  private Batch batch = new Batch();
  private @Nullable RunFile file;
  private int longestKey;
  private boolean sealed;

  SpillingSorter(MemoryBudget budget, Path folder) {
    this.budget = budget;
    this.folder = folder;
    whileRead = budget.allowance();
    budget.enter(this);
  }

  @Override
  public void add(byte[] key, byte[] value) {
    if (sealed) {
      throw new IllegalStateException("the sorter is being read");
    }
    longestKey = Math.max(longestKey, key.length);
    budget.grew(batch.add(key, value));
  }

  @Override
  public long bytesHeld() {
    return batch.bytes();
  }

  @Override
  public void spill() {
    if (file == null) {
      file = new RunFile(folder);
    }
    file.append(batch.sorted());
    batch = new Batch();
  }

  @Override
  public Cursor read() {
    if (!sealed) {
      sealed = true;
      budget.leave(this);
      if (batch.bytes() > 0 && (file != null || !whileRead.take(batch.bytes()))) {
        spill();
      }
      mergeUntilFewRuns();
    }
    return file == null ? batch.sorted() : file.merge(0, file.runs());
  }

  @Override
  public void close() {
    sealed = true;
    budget.leave(this);
    whileRead.release();
    batch = new Batch();
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private void mergeUntilFewRuns() {
    long affordable = budget.bytes() / BUDGET_PER_CURSOR / (RunFile.BUFFER_BYTES + longestKey);
    int atOnce = (int) Math.max(4, affordable);
    while (file != null && file.runs() > atOnce) {
      try (RunFile shorter = file) {
        RunFile longer = new RunFile(folder);
        file = longer;
        for (int from = 0; from < shorter.runs(); from += atOnce) {
          longer.append(shorter.merge(from, Math.min(from + atOnce, shorter.runs())));
        }
      }
    }
  }
}
