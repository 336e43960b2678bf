package io.refinery.engine.logs;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Column;
import io.refinery.engine.suggestion.Suggestions;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogLinesTest {
  private static final String START = "198.51.100.3 - - [01/Sep/2026:23:59:59 -0400] ";

  private static String parsed(String parameters, String line) {
    Trial trial =
        Trial.run(
            "- {op: parse_log, column: line, " + parameters + "}",
            Json.write(Map.of("line", line)));
    return trial.output.isEmpty() ? trial.reasons().get(0) : trial.output.get(0);
  }

  @Test
  void aCombinedLineGivesTypedColumnsAndReadsItsEscapes() {
    assertThat(
            parsed(
                "layout: combined",
                "::1 - Mary Ann [01/Sep/2026:23:59:59 -0400] \"GET /caf\\xC3\\xA9 menu HTTP/2.0\" 200 17 \"-\" \"a \\\"b\\\" \\\\\"\r"))
        .isEqualTo(
            """
            {"client":"::1","user":"Mary Ann","time":"2026-09-02T03:59:59Z","method":"GET",\
            "path":"/café menu","protocol":"HTTP/2.0","status":200,"bytes":17,"referrer":null,\
            "agent":"a \\"b\\" \\\\"}\
            """);
  }

  @Test
  void aRequestThatIsNoHttpIsKeptAsThePath() {
    assertThat(parsed("layout: common", START + "\"\\x16\\x03\\x01\" 400 0"))
        .contains("\"method\":null,\"path\":\"\\\\x16\\\\x03\\\\x01\",\"protocol\":null");
    assertThat(parsed("layout: common", START + "\"-\" 408 -"))
        .contains("\"method\":null,\"path\":null");
    assertThat(parsed("layout: common", START + "\"GET /\" 200 1"))
        .contains("\"path\":\"/\",\"protocol\":null");
  }

  @Test
  void aLineWithMoreOrLessThanItsLayoutIsRejected() {
    assertThat(parsed("layout: common", START + "\"GET / HTTP/1.1\" 200 1 \"-\" \"x\""))
        .contains("it goes on with");
    assertThat(parsed("layout: combined", START + "\"GET / HTTP/1.1\" 200 1"))
        .contains("lacks the referrer");
    assertThat(parsed("layout: common", START.replace("01/Sep", "31/Sep") + "\"-\" 200 1"))
        .contains("is not a time");
  }

  @Test
  void syslogIsReadInEachOfItsForms() {
    assertThat(
            parsed(
                "layout: syslog",
                "<165>1 2026-02-03T04:05:06.5+01:00 gate relay 77 TX [a@1 k=\"x\\]\" k=\"y\"][b] sent [ok]"))
        .isEqualTo(
            """
            {"facility":"local4","severity":"notice","time":"2026-02-03T03:05:06.500Z","host":"gate",\
            "app":"relay","pid":"77","message_id":"TX","data":{"a@1":{"k":["x]","y"]},"b":{}},\
            "message":"sent [ok]"}\
            """);
    assertThat(
            parsed(
                "layout: syslog, year: 2025, zone: Europe/Oslo",
                "Jul  4 12:00:00 gate sshd[9]: key: refused"))
        .isEqualTo(
            """
            {"facility":null,"severity":null,"time":"2025-07-04T10:00:00Z","host":"gate","app":"sshd",\
            "pid":"9","message_id":null,"data":null,"message":"key: refused"}\
            """);
    assertThat(parsed("layout: syslog", "2026-02-03T04:05:06Z gate last message repeated"))
        .contains("\"app\":null", "\"message\":\"last message repeated\"");
  }

  @Test
  void aTimeWithoutAYearIsTheLastOneBeforeItsRecord() {
    Object december =
        LogLayout.SYSLOG
            .parser()
            .parse("Dec 31 23:59:00 gate cron: ran", Instant.parse("2027-01-01T00:00:05Z"));
    assertThat(((LineParser.Parsed) december).values())
        .contains(Instant.parse("2026-12-31T23:59:00Z"));
  }

  @Test
  void logfmtKeepsRepeatedAndEmptyValues() {
    assertThat(parsed("layout: logfmt", "tag=a tag=b none= url=/x?y=1 text=\"one\\ntwo\""))
        .isEqualTo(
            "{\"tag\":[\"a\",\"b\"],\"none\":\"\",\"url\":\"/x?y=1\",\"text\":\"one\\ntwo\"}");
    assertThat(parsed("layout: logfmt", "just some words")).contains("nothing like name=value");
    assertThat(parsed("layout: logfmt", "a=\"open")).contains("do not pair up");
  }

  @Test
  void grokTakesOwnPatternsNamedGroupsAndAlternatives() {
    assertThat(
            parsed(
                "grok: '%{TICKET:id} (?<verb>\\w+) (?:%{IP:by}|user %{USER:by})', patterns: {TICKET: 'T-%{INT}'}",
                "T-12 closed user kim"))
        .isEqualTo("{\"id\":\"T-12\",\"verb\":\"closed\",\"by\":\"kim\"}");
    assertThat(
            parsed(
                "grok: '%{COMBINEDAPACHELOG} %{QS:via}'",
                START + "\"GET /a HTTP/1.1\" 200 - \"-\" \"x\" \"192.0.2.1\""))
        .contains("\"status\":200,\"bytes\":null,\"referrer\":null,\"agent\":\"x\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TIMESTAMP_ISO8601 | 2026-03-14 09:30:00,120 | 2026-03-14T09:30:00.120Z",
        "HTTPDATE | 14/Mar/2026:09:30:00 +0100 | 2026-03-14T08:30:00Z"
      })
  void whatAPatternOfTimesMatchesIsReadAsATimestamp(String pattern, String text, String time) {
    assertThat(parsed("grok: '%{" + pattern + ":at:timestamp}'", text + " started"))
        .isEqualTo("{\"at\":\"" + time + "\"}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "192.0.2.255",
        "::1",
        "2001:db8::8:800:200c:417a",
        "::ffff:192.0.2.1",
        "1:2:3:4:5:6:7:8",
        "fe80::1%eth0"
      })
  void anAddressIsTakenWholeAndATimeIsNone(String address) {
    assertThat(parsed("grok: '%{IP:ip}'", "at 09:30:00 from " + address + " on"))
        .isEqualTo("{\"ip\":\"" + address + "\"}");
  }

  @Test
  void everyBuiltInPatternCompiles() {
    for (String name : Grok.builtIn()) {
      assertThat(
              Trial.rowSchema(
                      "- {op: parse_log, column: line, grok: '%{" + name + ":all}'}",
                      new Column("line", Type.STRING))
                  .names())
          .startsWith("all");
    }
  }

  @Test
  void aPatternThatCannotWorkIsRefused() {
    Column line = new Column("line", Type.STRING);
    assertThat(Trial.refusal("- {op: parse_log, column: line, grok: '%{WROD:a}'}", line))
        .contains("no pattern called WROD", "WORD");
    assertThat(
            Trial.refusal(
                "- {op: parse_log, column: line, grok: '%{A:a}', patterns: {A: '%{A}%{A}'}}", line))
        .contains("names itself");
    assertThat(
            Trial.refusal(
                "- {op: parse_log, column: line, layout: common}",
                line,
                new Column("time", Type.TIME)))
        .contains("already a column \"time\"");
  }

  @Test
  void damagedLinesAreRejectedAndBreakNoParser() {
    Random random = new Random(5);
    List<String> seeds =
        List.of(
            START + "\"GET /\\x41 HTTP/1.1\" 200 1 \"-\" \"\\u00e9\"",
            "<13>1 - h a - - [i k=\"v\"] m",
            "Feb 29 00:00:00 h a[1]: m",
            "a=\"b\\\"\" c=d");
    String signs = "\"\\[]<>= -:x1\t";
    for (int round = 0; round < 20_000; round++) {
      StringBuilder line = new StringBuilder(seeds.get(round % seeds.size()));
      line.setCharAt(random.nextInt(line.length()), signs.charAt(random.nextInt(signs.length())));
      line.setLength(random.nextBoolean() ? line.length() : random.nextInt(line.length()));
      for (LogLayout layout : LogLayout.values()) {
        assertThat(layout.parser().parse(line.toString(), null))
            .isInstanceOfAny(LineParser.Parsed.class, Failure.class);
      }
    }
  }

  @Test
  void aColumnOfLogLinesSuggestsItsLayout() {
    Map.of(
            START + "\"GET / HTTP/1.1\" 200 1 \"-\" \"x\"",
            "combined",
            "Mar  1 00:00:00 gate cron[1]: ran",
            "syslog",
            "level=info db=shop",
            "logfmt",
            "so that x=1 and y=2",
            "none")
        .forEach(
            (line, layout) -> {
              ColumnSample sample =
                  ColumnSample.of(
                      new Column("line", Type.STRING),
                      Trial.rows(Json.write(Map.of("line", line))));
              assertThat(
                      Suggestions.forColumn(sample, Meanings.BUILT_IN).stream()
                          .findFirst()
                          .map(first -> first.step().get("layout"))
                          .orElse("none"))
                  .isEqualTo(layout);
            });
  }
}
