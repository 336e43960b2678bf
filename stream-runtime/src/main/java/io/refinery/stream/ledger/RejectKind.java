package io.refinery.stream.ledger;

import io.refinery.engine.plan.Reject;
import java.util.List;
import java.util.Locale;

/** A reason in one word that holds nothing from the record, and so can label a metric. */
enum RejectKind {
  LATE("the row is late"),
  AHEAD_OF_CLOCK("far ahead of the clock"),
  TOO_LARGE("the limit", "max.message.bytes", "of more than "),
  NOT_IN_DATASET(" is not in "),
  ARITHMETIC("division by zero", "is too large for", "is out of the range of"),
  INVALID(
      " is not a ",
      " is not an ",
      " is not written like ",
      " does not fit the meaning ",
      " does not match the pattern"),
  UNREADABLE,
  UNWRITABLE,
  OTHER;

  private static final List<RejectKind> ALL = List.of(values());

  private final String word = name().toLowerCase(Locale.ROOT);

  @SuppressWarnings("ImmutableEnumChecker") // List.of gives a list that cannot change.
  private final List<String> phrases;

  RejectKind(String... phrases) {
    this.phrases = List.of(phrases);
  }

  static RejectKind of(String step, String reason) {
    // What a quoted value says is no evidence.
    int afterValue = reason.startsWith("\"") ? Math.max(0, reason.indexOf("\" ", 1)) : 0;
    for (RejectKind kind : ALL) {
      for (String phrase : kind.phrases) {
        if (reason.indexOf(phrase, afterValue) >= 0) {
          return kind;
        }
      }
    }
    return switch (step) {
      case Reject.SOURCE -> UNREADABLE;
      case Reject.TARGET -> UNWRITABLE;
      default -> OTHER;
    };
  }

  String word() {
    return word;
  }
}
