package io.refinery.engine.aggregate;

import io.refinery.engine.step.SlotState;
import io.refinery.engine.value.ValueCodec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one row adds to each of its panes, which stay decoded for the rows that follow. */
final class PaneRow {
  private final Summary summary;
  private final byte[] label;
  private final long place;
  private final List<@Nullable Object> arguments;
  private final long mostBytes;

  PaneRow(Summary summary, byte[] label, long place, List<@Nullable Object> arguments) {
    this.summary = summary;
    this.label = label;
    this.place = place;
    this.arguments = arguments;
    // A figure may keep a value twice: as itself, and as the bytes that it sorts by.
    mostBytes = label.length + 2 * ValueCodec.mostBytes(arguments);
  }

  /** Says whether the row begins a new pane. */
  boolean countIn(PaneLayout.Spot spot, Panes panes) {
    SlotState slots = panes.context().slots();
    if (slots.decoded(spot.slot()) instanceof Pane open
        && open.isOf(summary)
        && open.hasRoomFor(mostBytes)) {
      addTo(open, spot, slots);
      return false;
    }
    byte[] stored = slots.get(spot.slot());
    boolean isNew = stored == null || (spot.isLate() && Pane.isClosed(stored));
    Pane pane = new Pane(summary, spot.span(), panes).with(isNew ? null : stored);
    if (pane.hasRoomFor(mostBytes)) {
      addTo(pane, spot, slots);
    } else {
      // The host sees the very size, and refuses the row if that is past the limit.
      pane.add(spot, label, place, arguments);
      slots.put(spot.slot(), pane.encode(slots));
    }
    return isNew;
  }

  private void addTo(Pane pane, PaneLayout.Spot spot, SlotState slots) {
    slots.change(spot.slot(), pane, () -> pane.add(spot, label, place, arguments));
  }
}
