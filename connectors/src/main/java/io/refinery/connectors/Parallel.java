package io.refinery.connectors;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Works on pieces with every core, and takes their results in order. */
public final class Parallel {
  /** More would wait for the one thread that writes, each with its results on the heap. */
  public static final int MOST_THREADS = 8;

  private record Begun<R>(CompletableFuture<Boolean> turn, CompletableFuture<R> result) {}

  private Parallel() {}

  /**
   * The caller's thread takes each result, and meets a failure where its piece stands in the order.
   * Only a few results wait at a time.
   */
  public static <P, R> void inOrder(List<P> pieces, Function<P, R> work, Consumer<R> taker) {
    inTurns(pieces, (piece, awaitTurn) -> work.apply(piece), taker);
  }

  /**
   * The same for work that may hold too much. Once its {@code Runnable} returns, all results before
   * it have been taken and none is being taken, so it may pass on what it has by itself.
   */
  public static <P, R> void inTurns(
      List<P> pieces, BiFunction<P, Runnable, R> work, Consumer<R> taker) {
    int threads =
        Math.min(pieces.size(), Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()));
    if (threads <= 1) {
      pieces.forEach(piece -> taker.accept(work.apply(piece, () -> {})));
      return;
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    Deque<Begun<R>> begun = new ArrayDeque<>();
    try {
      for (Iterator<P> rest = pieces.iterator(); rest.hasNext() || !begun.isEmpty(); ) {
        while (rest.hasNext() && begun.size() < 2 * threads) {
          P piece = rest.next();
          CompletableFuture<Boolean> turn = new CompletableFuture<>();
          begun.add(
              new Begun<>(
                  turn, CompletableFuture.supplyAsync(() -> work.apply(piece, turn::join), pool)));
        }
        Begun<R> next = begun.remove();
        next.turn.complete(true);
        taker.accept(next.result.join());
      }
    } catch (CompletionException wrapped) {
      if (wrapped.getCause() instanceof Error error) {
        throw error;
      }
      throw wrapped.getCause() instanceof RuntimeException own ? own : wrapped;
    } finally {
      // What they read is about to be closed, and an interrupt would close it too.
      begun.forEach(each -> each.turn.cancel(false));
      begun.forEach(each -> each.result.handle((result, failure) -> true).join());
      pool.shutdown();
    }
  }
}
