package io.refinery.cli.terminal;

import io.refinery.contracts.report.RunProgress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One line of a terminal that shows how far a run has come. Elsewhere it draws nothing. */
public final class ProgressBar implements AutoCloseable {
  /** Java cannot ask which descriptors are terminals, so the launcher lists them here. */
  private static final String TERMINALS = "refinery.terminals";

  private static final String ERASE = "\r\033[K";
  private static final int CELLS = 20;
  private static final int LONGEST_STAGE = 28;
  private static final long FRAME_MILLIS = 200;

  private final PrintWriter err;
  private final @Nullable Timer timer;
  private boolean drawn;
  private boolean closed;

  /**
   * Starts to draw, after a moment in which a short run ends without any bar.
   *
   * @param rowsOnOutput whether rows go to standard output, which may be the same terminal
   */
  public ProgressBar(PrintWriter err, Supplier<RunProgress> progress, boolean rowsOnOutput) {
    this.err = err;
    String terminals = System.getProperty(TERMINALS, "");
    boolean shown = terminals.contains("2") && !(rowsOnOutput && terminals.contains("1"));
    timer = shown ? new Timer("progress", true) : null;
    if (timer != null) {
      timer.schedule(
          new TimerTask() {
            @Override
            public void run() {
              draw(progress.get());
            }
          },
          2 * FRAME_MILLIS,
          FRAME_MILLIS);
    }
  }

  private synchronized void draw(RunProgress progress) {
    if (!closed) {
      err.print(ERASE + line(progress));
      err.flush();
      drawn = true;
    }
  }

  /** Fits in 80 columns, as a line that wraps cannot be drawn over. */
  public static String line(RunProgress progress) {
    String stage = Terminal.line(progress.stage());
    StringBuilder line =
        new StringBuilder(
            stage.length() > LONGEST_STAGE ? stage.substring(0, LONGEST_STAGE - 1) + "…" : stage);
    Double fraction = progress.fraction();
    if (fraction != null) {
      int done = (int) (fraction * CELLS);
      line.append(" [").append("#".repeat(done)).append("-".repeat(CELLS - done)).append("] ");
      line.append((int) (fraction * 100)).append('%');
    }
    if (progress.rows() > 0) {
      line.append(String.format(Locale.ROOT, "  %,d rows", progress.rows()));
    }
    return line.toString();
  }

  /** Prints a line above the bar. */
  public synchronized void println(String text) {
    erase();
    err.println(text);
  }

  private void erase() {
    if (drawn) {
      err.print(ERASE);
      err.flush();
      drawn = false;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    erase();
    if (timer != null) {
      timer.cancel();
    }
  }
}
