package io.refinery.engine.aggregate;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How one kind of window lies in panes, and when it closes. */
sealed interface PaneLayout {
  /** Where a row is counted, and the stretch of time that it stands for there. */
  record Spot(long slot, Window.Span span, boolean isLate) {}

  static PaneLayout of(Window window, Summary summary) {
    return window.gap() == null ? new Fixed(window) : new Gaps(window.gap(), summary);
  }

  /** The latest comes first. */
  List<Spot> spots(Instant moment);

  boolean isLate(Instant moment, long closed, Panes panes);

  /** As {@link #spots}, for a late row. */
  List<Spot> lateSpots(Instant moment, long closed, Panes panes);

  /** The pane of the first written window that the rows of this span belong to, if there is one. */
  byte @Nullable [] written(Window.Span span, Panes panes);

  /** Whether all that was written of a row's windows is kept, if those up to then may be gone. */
  boolean canCorrect(Instant moment, long forgotten, Panes panes);

  /** Answers a reminder. If a window has closed, it removes its pane and gives it. */
  byte @Nullable [] close(long slot, long closed, Panes panes);

  /**
   * The most that the start of an open window, if it is not held, lies behind those that closed.
   */
  long delay();

  /** The end in milliseconds, rounded up. */
  static long end(Window.Span span) {
    return span.end().toEpochMilli()
        + (span.end().get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0 ? 0 : 1);
  }

  /**
   * Each window has one pane, under its end. A row is counted in all of its windows, or in none.
   */
  record Fixed(Window window) implements PaneLayout {
    @Override
    public long delay() {
      return Objects.requireNonNull(window.size()).toMillis() - 1;
    }

    @Override
    public List<Spot> spots(Instant moment) {
      List<Window.Span> spans = window.around(moment);
      List<Spot> spots = new ArrayList<>(spans.size());
      for (Window.Span span : spans) {
        spots.add(new Spot(end(span), span, false));
      }
      return spots;
    }

    @Override
    public List<Spot> lateSpots(Instant moment, long closed, Panes panes) {
      return window.around(moment).stream()
          .map(
              span ->
                  new Spot(end(span), span, end(span) <= closed || written(span, panes) != null))
          .toList();
    }

    @Override
    public byte @Nullable [] written(Window.Span span, Panes panes) {
      byte[] pane = panes.writtenAfter(end(span) - 1);
      return pane != null && Pane.spanOf(pane).equals(span) ? pane : null;
    }

    @Override
    public boolean canCorrect(Instant moment, long forgotten, Panes panes) {
      return window.around(moment).stream()
          .allMatch(span -> end(span) > forgotten || written(span, panes) != null);
    }

    @Override
    public boolean isLate(Instant moment, long closed, Panes panes) {
      return window.around(moment).stream().anyMatch(span -> end(span) <= closed);
    }

    @Override
    public byte @Nullable [] close(long slot, long closed, Panes panes) {
      byte[] pane = panes.get(slot);
      panes.put(slot, null);
      return pane;
    }
  }

  /**
   * Time is cut into slots as long as the gap, so the rows of a slot are of one session, and a
   * session can go on only in the next slot. Its panes are merged forwards as time passes them. A
   * closed one leaves its span behind for as long as a row could otherwise start a session inside
   * it.
   */
  record Gaps(Duration gap, Summary summary) implements PaneLayout {
    @Override
    public long delay() {
      return 2 * gap.toMillis();
    }

    @Override
    public List<Spot> spots(Instant moment) {
      long slot = Math.floorDiv(moment.toEpochMilli(), gap.toMillis());
      return List.of(new Spot(slot, new Window.Span(moment, moment.plus(gap)), false));
    }

    /** An open session that began long ago has its pane where time has got to. */
    @Override
    public List<Spot> lateSpots(Instant moment, long closed, Panes panes) {
      Spot own = spots(moment).get(0);
      long now = Math.floorDiv(closed, gap.toMillis());
      for (long slot = Math.max(own.slot + 1, now - 2); slot <= now + 1; slot++) {
        if (goesOn(own.span, panes.get(slot))) {
          return List.of(new Spot(slot, own.span, true));
        }
      }
      return List.of(new Spot(own.slot, own.span, true));
    }

    @Override
    public byte @Nullable [] written(Window.Span span, Panes panes) {
      // Ends are rounded up, so the first may have ended just before the span.
      byte[] pane = panes.writtenAfter(span.start().toEpochMilli());
      if (pane != null && !Pane.spanOf(pane).end().isAfter(span.start())) {
        pane = panes.writtenAfter(end(Pane.spanOf(pane)));
      }
      return goesOn(span, pane) ? pane : null;
    }

    @Override
    public boolean canCorrect(Instant moment, long forgotten, Panes panes) {
      byte[] pane = written(spots(moment).get(0).span, panes);
      return moment.toEpochMilli() >= forgotten
          || (pane != null && !moment.isBefore(Pane.spanOf(pane).start()));
    }

    @Override
    public boolean isLate(Instant moment, long closed, Panes panes) {
      Spot spot = spots(moment).get(0);
      if (end(spot.span) <= closed) {
        return true;
      }
      for (long slot = spot.slot - 1; slot <= spot.slot && moment.toEpochMilli() < closed; slot++) {
        byte[] pane = panes.get(slot);
        Window.Span span = pane == null ? null : Pane.spanOf(pane);
        if (span != null
            && end(span) <= closed
            && moment.isBefore(span.end())
            && !goesOn(span, panes.get(slot + 1))) {
          return true;
        }
      }
      return false;
    }

    @Override
    public byte @Nullable [] close(long slot, long closed, Panes panes) {
      byte[] pane = panes.get(slot);
      if (pane == null || Pane.isClosed(pane)) {
        panes.put(slot, null);
        return null;
      }
      Window.Span span = Pane.spanOf(pane);
      byte[] next = panes.get(slot + 1);
      if (goesOn(span, next)) {
        panes.put(
            slot + 1,
            new Pane(summary, span, panes).with(pane).with(next).encode(panes.context().slots()));
        panes.put(slot, null);
        // The session may go on for any time, and the steps below must wait for its start.
        panes.context().hold(span.start().toEpochMilli());
        return null;
      } else if (end(span) > closed) {
        panes.remind(end(span), slot);
        return null;
      }
      panes.context().release();
      long forgotten = end(span) + gap.toMillis();
      panes.put(slot, forgotten > closed ? Pane.closed(span) : null);
      if (forgotten > closed) {
        panes.remind(forgotten, slot);
      }
      return pane;
    }

    private static boolean goesOn(Window.Span span, byte @Nullable [] next) {
      return next != null && !Pane.isClosed(next) && Pane.spanOf(next).start().isBefore(span.end());
    }
  }
}
