package io.refinery.service.api;

import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters of live profiles. */
public final class ProfileQueries {
  private static final String TIME =
      " A time, a date, or a duration ago such as 2h; rounded out to the hour.";

  private ProfileQueries() {}

  public static class Side {
    @Parameter(description = "input, or output, which is the default.")
    @QueryParam("side")
    public @Nullable String side;

    @Parameter(description = "Which source, if the flow has several.")
    @QueryParam("source")
    public @Nullable String source;

    @Parameter(description = "Which topic, if the source or target has several.")
    @QueryParam("topic")
    public @Nullable String topic;

    @Parameter(description = "Which target, if the flow has several.")
    @QueryParam("target")
    public @Nullable String target;
  }

  public static class Period {
    @Parameter(description = "The start, by record timestamp." + TIME)
    @QueryParam("from")
    public @Nullable String from;

    @Parameter(description = "The end." + TIME)
    @QueryParam("to")
    public @Nullable String to;

    @Parameter(description = "Only what this version of the flow wrote.")
    @QueryParam("version")
    public @Nullable Integer version;

    @Parameter(
        description = "Seconds, up to 30, to wait for the records that are committed by now.")
    @QueryParam("wait")
    public @Nullable Integer seconds;
  }

  public static class Level {
    @Parameter(description = "basic, intermediate, which is the default, or advanced.")
    @QueryParam("level")
    public @Nullable String level;
  }

  public static class Baseline {
    @Parameter(description = "The baseline's start." + TIME)
    @QueryParam("baseline_from")
    public @Nullable String from;

    @Parameter(description = "The baseline's end. Default: the period's start.")
    @QueryParam("baseline_to")
    public @Nullable String to;

    @Parameter(description = "The version to compare with.")
    @QueryParam("baseline_version")
    public @Nullable Integer version;
  }
}
