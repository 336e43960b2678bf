package io.refinery.connectors.json;

import static io.refinery.connectors.file.ByteWindow.END;
import static io.refinery.connectors.file.ByteWindow.TOO_FAR;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.contracts.Limits;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.JsonScanner;
import io.refinery.engine.value.Values;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into records without judging them, so that a broken one costs only itself. A parser
 * would stop at the first fault.
 */
final class JsonRecords {
  enum Layout {
    LINES,
    /** Objects one after the other, each on any number of lines. */
    VALUES,
    ARRAY
  }

  private final ByteWindow in;
  private final Layout layout;
  private final InputFile file;
  private final boolean hasLines;
  private final String path;
  private final ListFinder finder;
  private final JsonScanner scanner = new JsonScanner();
  private boolean inArray;
  private boolean hasFoundList;
  private boolean hasLackedList;
  private @Nullable String fault;
  private int indent;

  /** With a path, the records are the items of the list that each object has there. */
  JsonRecords(TextFile text, Layout layout, String path) {
    in = text.open();
    file = text.file();
    this.layout = path.isEmpty() ? layout : Layout.ARRAY;
    hasLines = layout == Layout.LINES;
    this.path = path;
    finder = new ListFinder(in);
  }

  /** The next record, or null at the end. */
  byte @Nullable [] next() {
    fault = null;
    skipBetween();
    if (in.at(0) == END) {
      if (hasLackedList && !hasFoundList) {
        throw lackOfList("no object in it has a list at ");
      }
      return null;
    }
    int length =
        layout == Layout.LINES || (fault != null && hasLines) ? in.endOfLine(0) : endOfValue();
    boolean tooLong = in.at(length) == TOO_FAR;
    fault = tooLong ? ByteWindow.TOO_LONG : fault;
    byte[] record = tooLong ? in.excerpt() : in.copy(length);
    if (tooLong && layout != Layout.LINES) {
      skipLongValue();
    } else if (tooLong) {
      in.skipLine();
    } else {
      in.advance(length);
    }
    return record;
  }

  /** Why the last record is no row: it is the start of one that is too long, or lacks the list. */
  @Nullable String fault() {
    return fault;
  }

  /** Whether the file ended before its array did. */
  boolean wasCutOff() {
    return inArray;
  }

  private void skipBetween() {
    for (int b = in.at(0); b != END; b = in.at(0)) {
      if (!path.isEmpty() && (!inArray || b == ']')) {
        if (!toNextList()) {
          return;
        }
      } else if (layout == Layout.ARRAY && b == (inArray ? ']' : '[')) {
        inArray = !inArray;
      } else if (!JsonScanner.isSpace((byte) b) && (b != ',' || layout == Layout.LINES)) {
        return;
      }
      indent = ByteWindow.isLineBreak(b) ? 0 : indent + 1;
      in.advance(1);
    }
  }

  /** Moves onto the bracket that opens it, and says whether there is one. */
  private boolean toNextList() {
    if (inArray) {
      in.advance(1);
      inArray = !finder.leave();
    }
    if (finder.next() == END) {
      return false;
    }
    fault = faultOfObject();
    if (fault != null) {
      hasLackedList = true;
      return false;
    } else if (!finder.find(path)) {
      throw lackOfList("an object in it has no list at ");
    }
    inArray = true;
    hasFoundList = true;
    return true;
  }

  /** An object that is short enough to be a record is one, if it cannot give its rows. */
  private @Nullable String faultOfObject() {
    int length = hasLines ? in.endOfLine(0) : endOfValue();
    if (in.at(length) == TOO_FAR) {
      return null;
    }
    byte[] object = in.copy(length);
    Failure broken = hasLines ? scanner.scan(object) : null;
    if (broken != null) {
      return broken.reason();
    }
    return new ListFinder(new ByteWindow(object)).find(path)
        ? null
        : "it has no list at " + Values.quote(path) + ", which the source's records names";
  }

  private RuntimeException lackOfList(String what) {
    return file.refusal(
        what
            + Values.quote(path)
            + "; the option records names the list that holds the rows, as in data.items");
  }

  private int endOfValue() {
    Nesting nesting = new Nesting();
    for (int at = 0; ; at++) {
      int b = in.at(at);
      if (b < 0 || (at > 0 && nesting.isOutside() && (b == ',' || b == ']' || b == '\n'))) {
        return at;
      } else if (ByteWindow.isLineBreak(b) && startsRecord(at + 1) && !nesting.expectsValue()) {
        return in.at(at - 1) == '\r' ? at - 1 : at;
      } else if (nesting.isClosedBy(b)) {
        return at + 1;
      }
    }
  }

  /** Whether a line opens an object right below where the current record opened. */
  private boolean startsRecord(int line) {
    int at = line;
    while (in.at(at) == ' ' || in.at(at) == '\t') {
      at++;
    }
    return at - line <= indent && in.at(at) == '{';
  }

  private void skipLongValue() {
    Nesting nesting = new Nesting();
    boolean closed = false;
    while (!closed && in.at(0) != END) {
      closed = nesting.isClosedBy(in.at(0)) || nesting.isOutside();
      in.advance(1);
    }
  }

  /** Follows the brackets and quotes of one value. */
  private static final class Nesting {
    private final BitSet lists = new BitSet();
    private int depth;
    private boolean inString;
    private boolean escaped;
    private boolean broken;
    private int last;

    boolean isClosedBy(int b) {
      if (inString) {
        broken |= ByteWindow.isLineBreak(b);
        inString = (b != '"' || escaped) && !ByteWindow.isLineBreak(b);
        escaped = b == '\\' && !escaped;
        return false;
      }
      last = JsonScanner.isSpace((byte) b) ? last : b;
      inString = b == '"';
      if (b == '{' || b == '[') {
        lists.set(Math.min(++depth, Limits.NESTING + 1), b == '[');
      }
      return (b == '}' || b == ']') && --depth <= 0;
    }

    boolean isOutside() {
      return depth == 0 && !inString;
    }

    /** Whether valid JSON could go on with an object here. */
    boolean expectsValue() {
      return !broken
          && !inString
          && (last == ':' || lists.get(Math.min(depth, Limits.NESTING + 1)));
    }
  }
}
