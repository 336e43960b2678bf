package io.refinery.connectors.folder;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What is left of a pattern such as {@code 2026/*.csv} on the way down a tree of folders. A folder
 * that it matches is taken with all that is in it.
 */
final class NamePattern {
  private static final String ANY_FOLDERS = "**";

  private final List<String> parts;
  private final List<Pattern> compiled;

  /** How many parts the path so far can have matched. One more than all is inside a match. */
  private final BitSet matched;

  private NamePattern(List<String> parts, List<Pattern> compiled, BitSet matched) {
    this.parts = parts;
    this.compiled = compiled;
    this.matched = matched;
    for (int part = 0; part < parts.size(); part++) {
      if (matched.get(part) && parts.get(part).equals(ANY_FOLDERS)) {
        matched.set(part + 1);
      }
    }
  }

  static NamePattern of(String pattern) {
    List<String> parts = new ArrayList<>(List.of(pattern.split("/", -1)));
    parts.removeAll(List.of("", "."));
    while (!parts.isEmpty() && parts.get(parts.size() - 1).equals(ANY_FOLDERS)) {
      parts.remove(parts.size() - 1);
    }
    BitSet start = new BitSet();
    start.set(0);
    return new NamePattern(parts, parts.stream().map(NamePattern::compile).toList(), start);
  }

  static boolean hasWildcard(String name) {
    return name.contains("*") || name.contains("?");
  }

  /** Names that tools keep beside data, such as {@code _SUCCESS}, or Excel's lock files. */
  static boolean isHidden(String name) {
    return name.startsWith(".")
        || name.startsWith("~$")
        || (name.startsWith("_") && !name.contains("="))
        || name.endsWith(".rejects.jsonl");
  }

  /** What is left below the file or folder of this name. */
  NamePattern below(String name) {
    BitSet next = new BitSet();
    boolean hidden = isHidden(name);
    for (int part = matched.nextSetBit(0); part >= 0; part = matched.nextSetBit(part + 1)) {
      if (part >= parts.size() || parts.get(part).equals(ANY_FOLDERS)) {
        next.set(part >= parts.size() ? parts.size() + 1 : part, !hidden);
      } else if (compiled.get(part).matcher(name).matches()
          && (!hidden || isHidden(parts.get(part)))) {
        next.set(part + 1);
      }
    }
    return new NamePattern(parts, compiled, next);
  }

  /** Whether nothing at or below this place can match. */
  boolean isSpent() {
    return matched.isEmpty();
  }

  boolean namesIt() {
    return matched.get(parts.size());
  }

  boolean isInsideMatch() {
    return matched.get(parts.size() + 1);
  }

  /**
   * Each star but the last takes as little as it can and never retries, so matching stays quick.
   */
  private static Pattern compile(String part) {
    String[] pieces = part.split("\\*+", -1);
    StringBuilder regex = new StringBuilder(hasWildcard(part) ? "(?isu)" : "");
    for (int i = 0; i < pieces.length; i++) {
      String piece = Pattern.quote(pieces[i]).replace("?", "\\E.\\Q");
      regex.append(i == 0 ? piece : i == pieces.length - 1 ? ".*" + piece : "(?>.*?" + piece + ")");
    }
    return Pattern.compile(regex.toString());
  }
}
