package io.refinery.engine.logs;

import io.refinery.engine.value.Failure;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layouts of log lines that need no pattern. */
public enum LogLayout {
  COMBINED("a web server's combined log"),
  COMMON("a web server's common log"),
  SYSLOG("syslog"),
  LOGFMT("names and values (logfmt)");

  private final String description;

  LogLayout(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  public LineParser parser() {
    return parser(ZoneOffset.UTC, null);
  }

  /** The zone and the year are for times that lack them. */
  public LineParser parser(ZoneId zone, @Nullable Integer year) {
    return switch (this) {
      case COMBINED, COMMON -> new AccessLog(this);
      case SYSLOG -> new Syslog(zone, year);
      case LOGFMT -> new Logfmt();
    };
  }

  /**
   * Whether a text is a sign of this layout. Prose with an equals sign fits logfmt, but is none.
   */
  public boolean isShownBy(String text) {
    return parser().parse(text, null) instanceof LineParser.Parsed parsed
        && switch (this) {
          case COMBINED, COMMON -> true;
          case SYSLOG ->
              text.startsWith("<") || parsed.values().get(parsed.names().indexOf("app")) != null;
          case LOGFMT -> parsed.names().size() > 1 && !parsed.values().contains(true);
        };
  }

  /** Whether more than half of these lines are signs of one layout. */
  public static boolean isShownByMost(List<String> lines) {
    return Stream.of(values())
        .anyMatch(layout -> lines.stream().filter(layout::isShownBy).count() * 2 > lines.size());
  }

  Failure mismatch(String line, String why) {
    return Failure.of(line, "is not a line of " + description + ": " + why);
  }
}
