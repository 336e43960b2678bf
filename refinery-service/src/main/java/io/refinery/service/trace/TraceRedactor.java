package io.refinery.service.trace;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.report.TraceReport;
import io.refinery.contracts.report.TraceReport.TraceChange;
import io.refinery.contracts.report.TraceReport.TraceOutput;
import io.refinery.contracts.report.TraceReport.TraceStep;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the values that a flow hides out of a trace, wherever they show, and cuts long ones short.
 */
final class TraceRedactor {
  private static final String HIDDEN = "(hidden)";
  private static final int LONGEST_TEXT = 10_000;
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
  private static final Pattern NEITHER_LETTER_NOR_DIGIT = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** A shorter value is found inside other text by chance. */
  private static final int TELLING_LENGTH = 4;

  /** With more than these, every text is taken to hold one, so that time stays bounded. */
  private static final int MOST_SOUGHT = 1_000;

  private final Set<String> names = new HashSet<>();
  private final Set<String> values = new HashSet<>();

  /** The columns and paths are as privacy steps give them. */
  TraceRedactor(Collection<String> hidden) {
    for (String path : hidden) {
      List<String> parts = partsOf(path);
      names.add(parts.get(parts.size() - 1));
    }
  }

  TraceReport applyTo(TraceReport trace, Set<String> hidingSteps) {
    gather("", trace.record());
    for (TraceStep step : trace.steps()) {
      boolean hides = hidingSteps.contains(step.id());
      for (TraceChange change : step.changes()) {
        if (hides && change.before() != null && !change.column().startsWith("(")) {
          gather(Json.parse(change.before()), true);
        } else if (!hides) {
          gather(change.column(), change.before());
          gather(change.column(), change.after());
        }
      }
    }
    // Where no value could be made out, anything may hold one.
    boolean isBlind =
        !names.isEmpty()
            && (trace.record() == null || !(Json.parse(trace.record()) instanceof Map));
    String reason = trace.reason() == null ? null : reason(trace.reason(), isBlind);
    return new TraceReport(
        trace.origin(),
        trace.version(),
        trace.steps().stream().map(step -> step(step, isBlind)).toList(),
        trace.result(),
        trace.step(),
        reason,
        isBlind && trace.key() != null ? HIDDEN : text(trace.key()),
        isBlind && trace.record() != null ? Json.write(HIDDEN) : json(trace.record()),
        trace.datasets(),
        trace.outputs().stream().map(this::output).toList(),
        trace.others(),
        trace.notes());
  }

  /** For an output of a version that did not yet hide these columns. */
  void gatherFrom(TraceOutput output) {
    gather("", output.value());
  }

  TraceOutput output(TraceOutput output) {
    return new TraceOutput(
        output.position(), output.version(), text(output.key()), json(output.value()));
  }

  private TraceStep step(TraceStep step, boolean isBlind) {
    String note = step.note();
    return new TraceStep(
        step.id(),
        step.definition(),
        step.outcome(),
        note != null && step.outcome().equals("rejected") ? reason(note, isBlind) : note,
        step.changes().stream()
            .map(
                each ->
                    new TraceChange(
                        requireNonNull(text(each.column())),
                        json(each.before()),
                        json(each.after()),
                        each.known()))
            .toList());
  }

  private void gather(String column, @Nullable String json) {
    if (json != null && !names.isEmpty()) {
      gather(Json.parse(json), isHidden(column));
    }
  }

  private void gather(@Nullable Object value, boolean isHidden) {
    if (value instanceof Map<?, ?> object) {
      object.forEach((name, member) -> gather(member, isHidden || isHidden(String.valueOf(name))));
    } else if (value instanceof List<?> list) {
      list.forEach(item -> gather(item, isHidden));
    } else if (value != null && isHidden && !plain(Values.text(value)).isEmpty()) {
      values.add(plain(Values.text(value)));
    }
  }

  private boolean isHidden(String column) {
    return partsOf(column).stream().anyMatch(names::contains);
  }

  private String reason(String reason, boolean isBlind) {
    // A reason quotes a long value only in part, and a short one is found only as a word.
    boolean quotesOne =
        QUOTED
            .matcher(reason)
            .results()
            .map(quoted -> plain(quoted.group()))
            .anyMatch(
                part -> !part.isEmpty() && values.stream().anyMatch(value -> value.contains(part)));
    return isBlind
            || quotesOne
            || holdsValue(reason)
            || Stream.of(reason.split(" ", -1)).anyMatch(this::holdsValue)
        ? HiddenColumns.WITHHELD
        : reason;
  }

  private @Nullable String text(@Nullable String text) {
    return text == null ? null : holdsValue(text) ? HIDDEN : shortened(text);
  }

  private @Nullable String json(@Nullable String json) {
    if (json == null || values.isEmpty()) {
      return json == null ? null : shortened(json);
    }
    Object value = Json.parse(json);
    Object shown = withheld(value);
    return shortened(Objects.equals(value, shown) ? json : Json.write(shown));
  }

  private @Nullable Object withheld(@Nullable Object value) {
    if (value instanceof Map<?, ?> object) {
      Map<String, @Nullable Object> shown = new LinkedHashMap<>();
      object.forEach(
          (name, member) ->
              shown.put(
                  holdsValue(String.valueOf(name)) ? HIDDEN : String.valueOf(name),
                  withheld(member)));
      return shown;
    } else if (value instanceof List<?> list) {
      return list.stream().map(this::withheld).toList();
    }
    return value instanceof Failure || (value != null && holdsValue(Values.text(value)))
        ? HIDDEN
        : value;
  }

  private boolean holdsValue(String text) {
    if (values.isEmpty()) {
      return false;
    }
    String plain = plain(text);
    return values.size() > MOST_SOUGHT
        || values.contains(plain)
        || values.stream()
            .anyMatch(value -> value.length() >= TELLING_LENGTH && plain.contains(value));
  }

  /** The names in a path, which may follow the number of a row. */
  private static List<String> partsOf(String path) {
    return Stream.of(path.replaceAll("^row \\d+: |\\[[^]]*]", "").split("\\.", -1))
        .map(TraceRedactor::plain)
        .toList();
  }

  /** Case and punctuation do not count, in names or in values. */
  private static String plain(String text) {
    return Text.lower(NEITHER_LETTER_NOR_DIGIT.matcher(text).replaceAll(""));
  }

  private static String shortened(String text) {
    return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
  }
}
