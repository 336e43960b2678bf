package io.refinery.connectors.delimited;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypeInference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as its first rows show it. Reading the rest surveys it, just as {@link Table#find} would
 * have, so in the end it is known whether the first rows were right.
 */
final class TentativeTable {
  /** About a megabyte. */
  private static final int FIRST_STRETCHES = 4;

  private static final int LONGEST_TOP = 1 << 20;

  private final TextFile text;
  private final ReadOptions options;
  private final Layout layout;
  private final List<String> notes = new ArrayList<>();
  private final FileScan survey;
  private final TypeInference.Result types;
  private int findings;
  private @Nullable Boolean isUtf8;

  private TentativeTable(TextFile text, Format format, ReadOptions options) {
    this.text = text;
    this.options = options;
    layout = Layout.of(text, format, options, notes);
    survey = new FileScan(text, layout, options, Long.MAX_VALUE).keepingRows();
    survey.readUpTo(Math.min(FIRST_STRETCHES, survey.stretches().size()));
    types = survey.types();
    findings = survey.findings();
  }

  /** Null where a first pass costs little, or a guess is likely to be wrong. */
  static @Nullable TentativeTable of(TextFile text, Format format, ReadOptions options) {
    if (!text.isSeekable()
        || text.file().size() < 2 * FIRST_STRETCHES * FileScan.STRETCH_BYTES
        || options.footer() != null
        || (options.skip() != null && options.skip() < 0)) {
      return null;
    }
    try {
      TentativeTable table = new TentativeTable(text, format, options);
      return table.startsAsUtf8() && table.isWhole() && table.endsInRow() ? table : null;
    } catch (DataRefusal refusal) {
      // It may come of taking the text for UTF-8. If not, the full look gives it again.
      return null;
    }
  }

  Layout layout() {
    return layout;
  }

  TypeInference.Result types() {
    return types;
  }

  List<FileScan.Stretch> stretches() {
    return survey.stretches();
  }

  /** False once the rows so far contradict the first. Only {@link #finish} has the last word. */
  boolean holds() {
    synchronized (survey) {
      int known = survey.findings();
      if (known != findings && (!isWhole() || !types.readsAs(survey.types()))) {
        return false;
      }
      findings = known;
      return true;
    }
  }

  /** Surveys the rest. It gives null if the text is not UTF-8 after all. */
  @Nullable Table finish(List<String> allNotes) {
    survey.finish();
    if (!isUtf8()) {
      return null;
    }
    allNotes.addAll(notes);
    return new Table(layout, survey).trimmed(text, options, Long.MAX_VALUE, allNotes);
  }

  /** Whether the finished table has the very rows and types that were taken for it. */
  boolean isBorneOutBy(Table table, TypeInference.Result all) {
    return table.survey().equals(survey) && types.readsAs(all);
  }

  /** Whether nothing so far calls for another survey. */
  private boolean isWhole() {
    return survey.otherTable == null && !survey.hasFullerRows && isUtf8();
  }

  /** Only a record that cannot be read casts doubt on it. */
  private boolean isUtf8() {
    if (isUtf8 == null && survey.faults > 0) {
      isUtf8 = Encodings.settle(text, new ArrayList<>()).isSeekable();
    }
    return isUtf8 == null || isUtf8;
  }

  /** The survey does not see the lines above the rows. */
  private boolean startsAsUtf8() {
    long top = text.start() + survey.stretches().get(0).span().start();
    return top < LONGEST_TOP && Utf8.isValid(text.file().start((int) top));
  }

  /** A footer would be found only when all the work is done. */
  private boolean endsInRow() {
    Line last = survey.peekLast();
    return layout.names().size() == 1
        || (last != null && new FooterFinder(text, layout, survey).isRow(last));
  }
}
