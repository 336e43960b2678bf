package io.refinery.engine.fuzz;

import static io.refinery.engine.fuzz.JsonFuzzer.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Span;
import io.refinery.engine.logs.Grok;
import io.refinery.engine.logs.LineParser;
import io.refinery.engine.logs.LogLayout;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ValueCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every log layout, and a grok pattern with typed parts. */
public final class LogFuzzer {
  private static final Instant WRITTEN = Instant.parse("2026-03-01T00:00:00Z");
  private static final List<LineParser> PARSERS =
      Stream.concat(
              Stream.of(LogLayout.values()).map(LogLayout::parser),
              Stream.of(
                  new Grok(
                      "%{IP:client} %{WORD:verb} %{NUMBER:took:float} %{INT:n:int}",
                      Map.of(), new Span(0, 0))))
          .toList();

  private LogFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String line = new String(input, UTF_8);
    for (LineParser parser : PARSERS) {
      Object result = parser.parse(line, WRITTEN);
      if (result instanceof LineParser.Parsed parsed) {
        same(parsed.values().size(), parsed.names().size());
        ValueCodec.write(parsed.values(), new ByteSink(16));
      } else {
        same(result.getClass(), Failure.class);
      }
    }
  }
}
