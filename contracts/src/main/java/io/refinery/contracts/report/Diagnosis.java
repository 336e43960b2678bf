package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one check of {@code refinery doctor} has found.
 *
 * @param fix what to change, for a warning or a problem
 */
public record Diagnosis(String check, Result result, String message, @Nullable String fix) {
  public enum Result {
    OK,
    SKIPPED,
    WARNING,
    PROBLEM;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Diagnosis ok(String check, String message) {
    return new Diagnosis(check, Result.OK, message, null);
  }

  public static Diagnosis skipped(String check, String message) {
    return new Diagnosis(check, Result.SKIPPED, message, null);
  }

  public static Diagnosis warning(String check, String message, String fix) {
    return new Diagnosis(check, Result.WARNING, message, fix);
  }

  public static Diagnosis problem(String check, String message, String fix) {
    return new Diagnosis(check, Result.PROBLEM, message, fix);
  }
}
