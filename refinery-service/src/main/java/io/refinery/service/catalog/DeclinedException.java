package io.refinery.service.catalog;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.value.Values;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request that cannot be met as it stands. The verdict says why. */
public final class DeclinedException extends RuntimeException {
  private static final Pattern OFFER = Pattern.compile("[;\\s]+to [^;\\n]+, add --force$");

  private final transient Verdict verdict;

  public DeclinedException(Verdict verdict) {
    super(verdict.message(), null, false, false);
    this.verdict = verdict;
  }

  public static DeclinedException refused(String name, String message) {
    return new DeclinedException(Verdict.of(name, Verdict.Outcome.REFUSED, null, message));
  }

  /** The request would be met with consent. The studio makes its question of how this ends. */
  public static DeclinedException unlessForced(String name, String reason, String deed) {
    return refused(name, reason + "; " + byForce(deed));
  }

  /** Why force is needed, if that is all that this request lacks; otherwise null. */
  public @Nullable String reasonForForce() {
    Matcher offer = OFFER.matcher(verdict.message());
    return offer.find() ? verdict.message().substring(0, offer.start()) : null;
  }

  public static String byForce(String deed) {
    return "to " + deed + ", add --force";
  }

  /** A text is refused, for problems that point into it. */
  public static DeclinedException refused(String name, String text, Refusal refusal) {
    List<Finding> problems = Finding.in(text, refusal.problems());
    String message = Finding.render(problems, name, text);
    return new DeclinedException(
        new Verdict(name, Verdict.Outcome.REFUSED, null, message, problems, List.of()));
  }

  /** Nothing of this kind, such as "flow", has the name. */
  public static DeclinedException unknown(String kind, String name, Collection<String> known) {
    String fix = Spelling.suggest(name, known);
    String message =
        "there is no " + kind + " " + Values.quote(name) + (fix == null ? "" : "; " + fix);
    return new DeclinedException(Verdict.of(name, Verdict.Outcome.UNKNOWN, null, message));
  }

  public static void unlessValid(String name) {
    if (!Names.isValid(name)) {
      throw refused(name, Values.quote(name) + " cannot be used as a name; " + Names.RULE);
    }
  }

  /** The verdict, if it is that the request was met. */
  public static Verdict unlessMet(Verdict verdict) {
    if (!isMet(verdict)) {
      throw new DeclinedException(verdict);
    }
    return verdict;
  }

  static boolean isMet(Verdict verdict) {
    return switch (verdict.outcome()) {
      case REFUSED, UNKNOWN, STALE -> false;
      default -> true;
    };
  }

  public Verdict verdict() {
    return verdict;
  }
}
