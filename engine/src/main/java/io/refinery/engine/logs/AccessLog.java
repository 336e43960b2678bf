package io.refinery.engine.logs;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Values;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The common and combined logs of Apache, nginx and the servers that follow them. */
final class AccessLog implements LineParser {
  private static final List<Column> COMBINED =
      List.of(
          new Column("client", Type.STRING),
          new Column("user", Type.STRING),
          new Column("time", Type.TIMESTAMP),
          new Column("method", Type.STRING),
          new Column("path", Type.STRING),
          new Column("protocol", Type.STRING),
          new Column("status", Type.INTEGER),
          new Column("bytes", Type.INTEGER),
          new Column("referrer", Type.STRING),
          new Column("agent", Type.STRING));
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d/MMM/uuuu:HH:mm:ss xx", Locale.US)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final int MOST_DIGITS = 18;

  private final LogLayout layout;
  private final List<Column> columns;
  private final List<String> names;

  AccessLog(LogLayout layout) {
    this.layout = layout;
    columns = layout == LogLayout.COMBINED ? COMBINED : COMBINED.subList(0, COMBINED.size() - 2);
    names = columns.stream().map(Column::name).toList();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Object parse(String line, @Nullable Instant written) {
    List<@Nullable Object> values = new ArrayList<>(names.size());
    String fault = read(new LineCursor(line), values);
    return fault == null ? new Parsed(names, values) : layout.mismatch(line, fault);
  }

  private @Nullable String read(LineCursor in, List<@Nullable Object> values) {
    values.add(given(in.skipSpaces().word()));
    in.skipSpaces().word(); // What identd said, which servers have long stopped asking.
    String user = in.skipSpaces().before(" [");
    String time = in.before("]");
    if (user == null || time == null) {
      return "it has no time in brackets after a client and a user";
    }
    values.add(user.equals("\"\"") ? "" : given(user));
    Instant instant = time(time);
    if (instant == null) {
      return Values.quote(time) + " is not a time like 14/Mar/2026:09:30:00 +0100";
    }
    values.add(instant);
    String request = in.skipSpaces().quoted();
    if (request == null) {
      return "no request in quotes follows its time";
    }
    addRequest(request, values);
    String status = in.skipSpaces().word();
    String bytes = in.skipSpaces().word();
    if (!addCount(status, values) || !addCount(bytes, values)) {
      return "no status and size follow its request";
    }
    while (values.size() < names.size()) {
      String header = in.skipSpaces().quoted();
      if (header == null) {
        return "it lacks the referrer and agent in quotes, which the layout common does without";
      }
      values.add(given(header));
    }
    return in.skipSpaces().isAtEnd()
        ? null
        : "it goes on with " + Values.quote(in.rest()) + ", which needs another layout or grok";
  }

  static @Nullable Instant time(String text) {
    try {
      return OffsetDateTime.parse(text, TIME).toInstant();
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Clients send anything. What is no method and path is kept whole, as the path. */
  private static void addRequest(String request, List<@Nullable Object> values) {
    int first = request.indexOf(' ');
    boolean hasMethod =
        first > 0
            && request
                .chars()
                .limit(first)
                .allMatch(c -> (c >= 'A' && c <= 'Z') || c == '-' || c == '_');
    int last = request.lastIndexOf(' ');
    boolean hasProtocol = hasMethod && last > first && request.startsWith("HTTP/", last + 1);
    values.add(hasMethod ? given(request.substring(0, first)) : null);
    values.add(
        given(request.substring(hasMethod ? first + 1 : 0, hasProtocol ? last : request.length())));
    values.add(hasProtocol ? request.substring(last + 1) : null);
  }

  private static boolean addCount(String word, List<@Nullable Object> values) {
    boolean isCount =
        !word.isEmpty()
            && word.length() <= MOST_DIGITS
            && word.chars().allMatch(c -> c >= '0' && c <= '9');
    values.add(isCount ? Long.valueOf(word) : null);
    return isCount || word.equals("-");
  }

  private static @Nullable String given(String text) {
    return text.equals("-") ? null : text;
  }
}
