package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
    description = "How much a profile says. Each level adds to the one before.",
    enumeration = {"basic", "intermediate", "advanced"})
public enum ProfileLevel {
  BASIC,
  INTERMEDIATE,
  ADVANCED;

  public boolean includes(ProfileLevel other) {
    return compareTo(other) >= 0;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
