package io.refinery.engine.learn;

import io.refinery.engine.value.Characters;
import io.refinery.engine.value.NumberText;
import java.util.ArrayList;
import java.util.List;

/** Proposes the widths and fillers that a piece stands with in a result. */
final class Padding {
  private static final String FILLERS = "0 *#._-xX";

  private Padding() {}

  static List<Piece<String>> of(
      Piece<String> piece,
      Piece<String> column,
      String text,
      Example lead,
      List<Example> examples) {
    List<Piece<String>> padded = new ArrayList<>();
    String output = lead.output();
    int start = output.indexOf(text);
    int end = output.lastIndexOf(text) + text.length();
    for (int index = 0; index < FILLERS.length(); index++) {
      char filler = FILLERS.charAt(index);
      int before = run(output, start - 1, -1, filler);
      int after = run(output, end, 1, filler);
      // One other filler beside a piece is a separator, unless some result has several.
      if ((before > 0 || after > 0) && (filler == '0' || isRepeated(filler, examples))) {
        if (before > 0) {
          padded.add(left(piece, text.length() + before, filler));
          padded.add(toLengthOf(column, piece, filler));
        }
        if (after > 0) {
          padded.add(right(piece, text.length() + after, filler));
        }
      }
      if (filler == '0'
          && text.length() > 1
          && text.length() < 5
          && NumberText.endOfDigits(text, 0) == text.length()) {
        padded.add(left(piece, text.length(), filler));
      }
    }
    return padded;
  }

  private static Piece<String> left(Piece<String> piece, int width, char filler) {
    String with = String.valueOf(filler);
    return piece.call(
        1, text -> (String) Characters.padStart(text, width, with), "pad_left", width, with);
  }

  private static Piece<String> toLengthOf(Piece<String> column, Piece<String> piece, char filler) {
    String with = String.valueOf(filler);
    return piece.with(
        column,
        0.3,
        (own, whole) -> Piece.written("pad_left", own + ", length(" + whole + ")", with),
        (own, whole) -> (String) Characters.padStart(own, Characters.count(whole), with));
  }

  private static Piece<String> right(Piece<String> piece, int width, char filler) {
    String with = String.valueOf(filler);
    return piece.call(
        filler == '0' ? 2 : 1.1,
        text -> (String) Characters.padEnd(text, width, with),
        "pad_right",
        width,
        with);
  }

  private static boolean isRepeated(char filler, List<Example> examples) {
    String two = String.valueOf(filler).repeat(2);
    for (Example example : examples) {
      if (example.output().contains(two)) {
        return true;
      }
    }
    return false;
  }

  private static int run(String text, int from, int step, char filler) {
    int count = 0;
    for (int at = from; at >= 0 && at < text.length() && text.charAt(at) == filler; at += step) {
      count++;
    }
    return count;
  }
}
