package io.refinery.runner;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.TypesChangedException;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets a run begin on the types that its files' first rows show, and begins it again if a later row
 * disagrees. Only a run that can take back all that it writes may have tentative sources.
 */
final class TentativeTypes {
  private final boolean areAllowed;
  private final Map<RowSource, Consumer<String>> unconfirmed = new LinkedHashMap<>();
  private final List<Runnable> heldNotes = new ArrayList<>();
  private boolean wereWrong;

  TentativeTypes(boolean areAllowed) {
    this.areAllowed = areAllowed;
  }

  /** Opens a file, and passes on what reading it finds once that is certain. */
  RowSource read(
      InputFile file, @Nullable Format format, ReadOptions options, Consumer<String> notes) {
    RowSource source =
        areAllowed
            ? FileFormats.readTentatively(file, format, options)
            : FileFormats.read(file, format, options);
    if (source.isTentative()) {
      unconfirmed.put(source, notes);
    } else {
      source.notes().forEach(notes);
    }
    return source;
  }

  /**
   * Makes an attempt, and a second if the first went by the wrong types. A failure counts only once
   * the types are known, as it may come of them. An attempt must {@link #confirm} before it
   * commits.
   */
  <T> T attempt(Consumer<Problem> notes, Function<Consumer<Problem>, T> run) {
    if (unconfirmed.isEmpty()) {
      return run.apply(notes);
    }
    try {
      return run.apply(note -> say(() -> notes.accept(note)));
    } catch (RuntimeException failure) {
      wereWrong |= failure instanceof TypesChangedException;
      if (settle()) {
        throw failure;
      }
    }
    wereWrong = false;
    return run.apply(notes);
  }

  /** Reads whatever has not been read, and ends the attempt if its types were wrong. */
  void confirm() {
    if (!settle()) {
      throw new TypesChangedException();
    }
  }

  private boolean settle() {
    Map<RowSource, Consumer<String>> sources = new LinkedHashMap<>(unconfirmed);
    // A file that is refused now is not asked again.
    unconfirmed.clear();
    List<Runnable> notes = List.copyOf(heldNotes);
    heldNotes.clear();
    boolean wrong = wereWrong;
    wereWrong = false;
    for (Map.Entry<RowSource, Consumer<String>> each : sources.entrySet()) {
      wrong |= !each.getKey().confirm();
      each.getKey().notes().forEach(each.getValue());
    }
    wereWrong = wrong;
    if (!wrong) {
      notes.forEach(Runnable::run);
    }
    return !wrong;
  }

  private void say(Runnable note) {
    if (unconfirmed.isEmpty()) {
      note.run();
    } else {
      heldNotes.add(note);
    }
  }
}
