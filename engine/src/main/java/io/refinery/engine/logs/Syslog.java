package io.refinery.engine.logs;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.TimeText;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines of RFC 5424 and RFC 3164, and those that syslog daemons write to files. */
final class Syslog implements LineParser {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("facility", Type.STRING),
          new Column("severity", Type.STRING),
          new Column("time", Type.TIMESTAMP),
          new Column("host", Type.STRING),
          new Column("app", Type.STRING),
          new Column("pid", Type.STRING),
          new Column("message_id", Type.STRING),
          new Column("data", Type.OBJECT),
          new Column("message", Type.STRING));
  private static final List<String> NAMES = COLUMNS.stream().map(Column::name).toList();
  private static final List<String> FACILITIES =
      List.of(
          ("kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock"
                  + " local0 local1 local2 local3 local4 local5 local6 local7")
              .split(" ", -1));
  private static final List<String> SEVERITIES =
      List.of("emerg", "alert", "crit", "err", "warning", "notice", "info", "debug");
  private static final List<String> MONTHS =
      List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
  private static final Pattern PRIORITY = Pattern.compile("[0-9]{1,3}");
  private static final Pattern TAG = Pattern.compile("([^\\[:]++)(?:\\[([^]]*+)])?:");

  /** How far a sender's clock and zone may put a line ahead of its reader's. */
  private static final Duration AHEAD = Duration.ofDays(2);

  private final ZoneId zone;
  private final @Nullable Integer year;

  Syslog(ZoneId zone, @Nullable Integer year) {
    this.zone = zone;
    this.year = year;
  }

  @Override
  public List<Column> columns() {
    return COLUMNS;
  }

  @Override
  public Object parse(String line, @Nullable Instant written) {
    LineCursor in = new LineCursor(line);
    List<@Nullable Object> values = new ArrayList<>(NAMES.size());
    String fault;
    try {
      fault = read(in, written, values);
    } catch (DateTimeException | NumberFormatException e) {
      fault = "it does not start with a time such as Mar 14 09:30:00 or 2026-03-14T09:30:00Z";
    }
    return fault == null ? new Parsed(NAMES, values) : LogLayout.SYSLOG.mismatch(line, fault);
  }

  private @Nullable String read(
      LineCursor in, @Nullable Instant written, List<@Nullable Object> values) {
    boolean hasPriority = in.take('<');
    String digits = hasPriority ? in.before(">") : "0";
    if (digits == null
        || !PRIORITY.matcher(digits).matches()
        || Integer.parseInt(digits) / 8 >= FACILITIES.size()) {
      return "its priority is no number from <0> to <191>";
    }
    values.add(hasPriority ? FACILITIES.get(Integer.parseInt(digits) / 8) : null);
    values.add(hasPriority ? SEVERITIES.get(Integer.parseInt(digits) % 8) : null);
    String first = in.skipSpaces().word();
    if (first.equals("1")) {
      return readStructured(in, values);
    }
    values.add(MONTHS.contains(first) ? withoutYear(first, in, written) : iso(first));
    // A local sender leaves its host out.
    String word = in.skipSpaces().word();
    boolean hasHost = !word.endsWith(":") || word.endsWith("::");
    if (word.isEmpty()) {
      return "nothing follows its time";
    }
    values.add(hasHost ? word : null);
    word = hasHost ? in.skipSpaces().word() : word;
    Matcher tag = TAG.matcher(word);
    boolean isTagged = tag.lookingAt();
    String message = (isTagged ? word.substring(tag.end()) : word) + in.rest();
    Collections.addAll(
        values,
        isTagged ? tag.group(1) : null,
        isTagged ? tag.group(2) : null,
        null,
        null,
        message.startsWith(" ") ? message.substring(1) : message);
    return null;
  }

  private @Nullable String readStructured(LineCursor in, List<@Nullable Object> values) {
    String time = in.skipSpaces().word();
    values.add(time.equals("-") ? null : iso(time));
    for (int part = 0; part < 4; part++) {
      String word = in.skipSpaces().word();
      values.add(word.equals("-") ? null : word);
    }
    Map<String, Object> data = new LinkedHashMap<>();
    while (in.isAt('[') || (data.isEmpty() && in.skipSpaces().isAt('['))) {
      in.take('[');
      String id = in.word("]");
      Map<String, Object> parameters = parameters(in);
      if (parameters == null || data.put(id, parameters) != null) {
        return "its structured data is not like [id name=\"value\"], with each id once";
      }
    }
    if ((data.isEmpty() && !in.take('-')) || !(in.isAtEnd() || in.take(' '))) {
      return "it lacks a part before its message, for which - would stand";
    }
    in.take('\uFEFF');
    values.add(data.isEmpty() ? null : Collections.unmodifiableMap(data));
    values.add(in.isAtEnd() ? null : in.rest());
    return null;
  }

  /** A name that is repeated gives a list. */
  private static @Nullable Map<String, Object> parameters(LineCursor in) {
    Map<String, List<String>> found = new LinkedHashMap<>();
    while (!in.skipSpaces().take(']')) {
      String name = in.word("=");
      String value = in.take('=') ? in.quotedAsWritten() : null;
      if (value == null) {
        return null;
      }
      found
          .computeIfAbsent(name, first -> new ArrayList<>(1))
          .add(value.replaceAll("\\\\([\\\\\"\\]])", "$1"));
    }
    Map<String, Object> parameters = new LinkedHashMap<>();
    found.forEach(
        (name, all) -> parameters.put(name, all.size() == 1 ? all.get(0) : List.copyOf(all)));
    return Collections.unmodifiableMap(parameters);
  }

  private Instant iso(String text) {
    TemporalAccessor time = TimeText.parse(text);
    if (time == null) {
      throw new DateTimeException(text);
    }
    return time instanceof LocalDateTime local
        ? local.atZone(zone).toInstant()
        : Instant.from(time);
  }

  /** Without a year, it is the last such day up to when the line was written. */
  private Instant withoutYear(String month, LineCursor in, @Nullable Instant written) {
    MonthDay day = MonthDay.of(MONTHS.indexOf(month) + 1, Integer.parseInt(in.skipSpaces().word()));
    LocalTime time = LocalTime.parse(in.skipSpaces().word());
    if (year != null) {
      return LocalDate.of(year, day.getMonth(), day.getDayOfMonth())
          .atTime(time)
          .atZone(zone)
          .toInstant();
    }
    ZonedDateTime latest = (written == null ? Instant.now() : written).plus(AHEAD).atZone(zone);
    for (int tried = latest.getYear(); ; tried--) {
      ZonedDateTime then = day.atYear(tried).atTime(time).atZone(zone);
      if (day.isValidYear(tried) && !then.isAfter(latest)) {
        return then.toInstant();
      }
    }
  }
}
