package io.refinery.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.LiveProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfiledTopic;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.contracts.report.Verdict;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a live profile, and the calls that fetch its figures. */
final class LiveSubject {
  private static final String TIME = "a time, a date, or a duration ago such as 2h";
  private static final int WAIT_SECONDS = 10;

  @Option(names = "--flow", paramLabel = "NAME", description = "A published flow.")
  private @Nullable String flow;

  @Option(
      names = "--side",
      paramLabel = "SIDE",
      description = "The flow's input or output. Default: output.")
  private @Nullable String side;

  @Option(
      names = "--source",
      paramLabel = "NAME",
      description = "Which source, if the flow has several.")
  private @Nullable String source;

  @Option(
      names = "--target",
      paramLabel = "NAME",
      description = "Which target, if the flow has several.")
  private @Nullable String target;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description =
          "A topic, which is profiled from then on. With --source or --target, one of its topics.")
  private @Nullable String topic;

  @Option(names = "--from", paramLabel = "TIME", description = "The period's start: " + TIME + ".")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "The period's end. Both are rounded out to the hour.")
  private @Nullable String to;

  @Option(
      names = "--flow-version",
      paramLabel = "N",
      description = "Only what this version of the flow wrote.")
  private @Nullable Integer version;

  /** Whether a flow or a topic is named. Options that need one are refused without. */
  boolean isGiven() {
    if (flow != null && topic != null && side == null && source == null && target == null) {
      throw CommandFailure.refused("give --flow or --topic, not both");
    } else if (flow == null && (side != null || source != null || target != null)) {
      throw CommandFailure.refused("--side, --source and --target go with --flow");
    } else if (flow == null && topic == null && (from != null || to != null || version != null)) {
      throw CommandFailure.refused("--from, --to and --flow-version go with --flow or --topic");
    }
    return flow != null || topic != null;
  }

  static void requireAlone(boolean hasOtherInput) {
    if (hasOtherInput) {
      throw CommandFailure.refused(
          "--flow and --topic take no file, table, filter, sample or source option; a profile job can filter a topic");
    }
  }

  String title() {
    return flow == null
        ? "topic " + topic
        : flow
            + " ("
            + Objects.requireNonNullElse(source, Objects.requireNonNullElse(side, "output"))
            + ")";
  }

  /**
   * The report as the server gives it: that of a file, with the fields of a {@link LiveProfile}.
   */
  JsonNode report(ServerClient server, ProfileLevel level, PrintWriter notes) {
    catchUp(server, notes);
    return server.call("GET", path("", Map.of("level", level)), JsonNode.class);
  }

  List<SuggestedCheck> checks(ServerClient server) {
    return List.of(server.call("GET", path("/checks", Map.of()), SuggestedCheck[].class));
  }

  DriftReport drift(
      ServerClient server, Map<String, @Nullable Object> baseline, PrintWriter notes) {
    catchUp(server, notes);
    return server.call("GET", path("/drift", baseline), DriftReport.class);
  }

  Verdict stop(ServerClient server) {
    if (flow != null) {
      throw CommandFailure.refused(
          "--stop goes with --topic; for a flow, publish it with profile: false");
    }
    return server.call("DELETE", base(), Verdict.class);
  }

  /** Waits for the records that are committed by now, for as long as the profile gains on them. */
  private void catchUp(ServerClient server, PrintWriter notes) {
    if (flow == null
        && Stream.of(server.call("GET", "topics/profiled", ProfiledTopic[].class))
            .noneMatch(each -> each.topic().equals(topic))) {
      server.call("PUT", base(), Verdict.class);
      notes.println(topic + " is profiled from now on; --stop ends that.");
    }
    // An empty period is quick to report, and has the lag all the same.
    Map<String, @Nullable Object> probe =
        new HashMap<>(Map.of("wait", WAIT_SECONDS, "from", "1970-01-01", "to", "1970-01-01"));
    long least = Long.MAX_VALUE;
    for (int stalls = 0; stalls < 3; ) {
      long lag = server.call("GET", path("", probe), LiveProfile.class).lag();
      if (lag == 0) {
        return;
      }
      notes.printf(Locale.ROOT, "About %,d records are still to be profiled…%n", lag);
      stalls = lag < least ? 0 : stalls + 1;
      least = Math.min(least, lag);
    }
    notes.println("note: the profile is not catching up, so these figures leave those records out");
  }

  private String base() {
    if (topic != null && !Names.isValidTopic(topic)) {
      throw CommandFailure.refused(Terminal.line("\"" + topic + "\" cannot be a topic's name"));
    }
    return (flow == null ? "topics/" + topic : "flows/" + ServerClient.checked(flow)) + "/profile";
  }

  private String path(String view, Map<String, ? extends @Nullable Object> more) {
    Map<String, @Nullable Object> query = new LinkedHashMap<>();
    query.put("side", side == null && source != null ? "input" : side);
    query.put("source", source);
    query.put("topic", flow == null ? null : topic);
    query.put("target", target);
    query.put("from", from);
    query.put("to", to);
    query.put("version", version);
    query.putAll(more);
    return query.entrySet().stream()
        .filter(each -> each.getValue() != null)
        .map(each -> each.getKey() + "=" + ServerClient.encode(String.valueOf(each.getValue())))
        .collect(Collectors.joining("&", base() + view + "?", ""));
  }
}
