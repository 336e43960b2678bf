package io.refinery.contracts.flow;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** Where in its topic a new flow begins to read. */
@Written(as = "earliest, latest or a time")
public sealed interface Start {
  record Earliest() implements Start {}

  record Latest() implements Start {}

  record At(Instant time) implements Start {}

  static Start read(Node node) {
    String text = Scalars.scalar(node).text();
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "earliest" -> new Earliest();
      case "latest" -> new Latest();
      default -> {
        try {
          yield new At(
              text.contains("T")
                  ? OffsetDateTime.parse(text).toInstant()
                  : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant());
        } catch (DateTimeParseException e) {
          throw new Refusal(
              node.span(),
              "\"" + text + "\" is not a place to start",
              "write earliest, latest, or a time such as 2026-01-31T09:30:00Z");
        }
      }
    };
  }
}
