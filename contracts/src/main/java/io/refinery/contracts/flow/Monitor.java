package io.refinery.contracts.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition on a published flow that someone wants to hear of. */
public record Monitor(
    @Param("What is watched.") Kind type,
    @Param("Its name in status, metrics and messages. Default: its type, source and column.")
        @Nullable String id,
    @Param("The most that is normal: records, changed columns, or a share from 0 to 1.")
        @Nullable BigDecimal above,
    @Param("The fewest records that are normal, for volume.") @Nullable BigDecimal below,
    @Param(value = "The time that is looked at. For silence it is the threshold.", otherwise = "1h")
        Duration window,
    @Param("The column to look at, rather than all of them.") @Nullable String column,
    @Param(value = "Whose profile is looked at.", otherwise = "input") Side side,
    @Param("The source to look at, where the flow has several.") @Nullable String source,
    @Param("The target to look at, where the side is output and there are several.")
        @Nullable String target,
    @Param("What the window is compared with. Default: all that came before it.")
        @Nullable Baseline baseline,
    @Param("The webhook connection that is told of a breach and of its end.")
        @Nullable String webhook,
    Node.Mapping node) {

  public enum Kind {
    SILENCE("window"),
    VOLUME("window", "above", "below"),
    REJECT_RATE("window", "above"),
    NULL_SHARE("window", "above", "side", "target", "column"),
    SCHEMA_CHANGE("window", "above", "side", "target", "baseline"),
    DRIFT("window", "above", "side", "target", "column", "baseline");

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list
    private final List<String> takes;

    Kind(String... takes) {
      this.takes = List.of(takes);
    }

    public boolean readsProfile() {
      return takes.contains("side");
    }

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum Side {
    INPUT,
    OUTPUT
  }

  /** A period, a version of the flow, or both. */
  public record Baseline(
      @Param("Its start: a time, a date, or a duration ago.") Node.@Nullable Scalar from,
      @Param("Its end. Default: the start of the window.") Node.@Nullable Scalar to,
      @Param("Only what this version of the flow wrote.") @Nullable Integer version) {

    public Baseline {
      Stream.of(from, to)
          .filter(Objects::nonNull)
          .forEach(time -> PeriodBounds.read(time, Instant.EPOCH));
    }
  }

  public Monitor {
    Names.requireName(node, "id");
    Names.requireName(node, "webhook");
    for (Node.Mapping.Entry entry : node.entries()) {
      String key = entry.key().text();
      if (!List.of("type", "id", "webhook", "source").contains(key) && !type.takes.contains(key)) {
        throw new Refusal(
            entry.key().span(),
            "a " + type.word() + " monitor has no \"" + key + "\"",
            "it takes " + String.join(", ", type.takes));
      }
    }
    requireThreshold(type, above, below, node);
    if (window.compareTo(Duration.ofSeconds(1)) < 0) {
      throw refusal(node, "window", "this window is too short", "give 1s or more");
    } else if (side == Side.INPUT
        && (target != null || (baseline != null && baseline.version() != null))) {
      throw refusal(
          node,
          target == null ? "baseline" : "target",
          "only a flow's output has targets and versions",
          "add side: output");
    } else if (side == Side.OUTPUT && source != null) {
      throw refusal(node, "source", "only a flow's input has sources", "remove side: output");
    }
  }

  private static void requireThreshold(
      Kind type, @Nullable BigDecimal above, @Nullable BigDecimal below, Node.Mapping node) {
    boolean isShare = type == Kind.REJECT_RATE || type == Kind.NULL_SHARE || type == Kind.DRIFT;
    if (isShare && (above == null || above.signum() < 0 || above.compareTo(BigDecimal.ONE) >= 0)) {
      throw refusal(
          node,
          "above",
          "this monitor needs a threshold from 0 to under 1",
          "for 5%, write above: 0.05");
    } else if (type == Kind.VOLUME && above == null && below == null) {
      throw refusal(node, "type", "this monitor needs a threshold", "add below, above or both");
    } else if (above != null
        && (above.signum() < 0 || (below != null && above.compareTo(below) < 0))) {
      throw refusal(
          node, "above", "this monitor would always be breached", "give a higher threshold");
    }
  }

  static void requireFit(
      List<Monitor> monitors,
      @Nullable Boolean profile,
      Set<String> sources,
      List<Target> targets) {
    Set<String> names = new HashSet<>();
    List<String> written = targets.stream().map(Target::name).toList();
    for (Monitor monitor : monitors) {
      Node.Mapping node = monitor.node;
      if (!names.add(monitor.name())) {
        throw refusal(
            node, "id", "two monitors are called " + monitor.name(), "give each its own id");
      } else if (names.size() > Limits.MONITORS) {
        throw refusal(
            node, "type", "a flow is limited to " + Limits.MONITORS + " monitors", "remove some");
      } else if (monitor.type.readsProfile() && Boolean.FALSE.equals(profile)) {
        throw refusal(
            node, "type", "this monitor reads the flow's profile", "remove profile: false");
      } else if (monitor.source == null
          ? monitor.type.readsProfile() && monitor.side == Side.INPUT && sources.size() > 1
          : !sources.contains(monitor.source)) {
        throw refusal(
            node,
            "source",
            "this monitor needs one of the flow's sources",
            "give source as one of: " + String.join(", ", sources));
      } else if (monitor.target == null
          ? monitor.side == Side.OUTPUT && written.size() > 1
          : !written.contains(monitor.target)) {
        throw refusal(
            node,
            "target",
            "this monitor needs one of the flow's targets",
            "give target as one of: " + String.join(", ", written));
      }
    }
  }

  private static Refusal refusal(Node.Mapping node, String key, String message, String fix) {
    return new Refusal(node.nearest(key).span(), message, fix);
  }

  public String name() {
    return id != null
        ? id
        : type.word() + (source == null ? "" : ":" + source) + (column == null ? "" : ":" + column);
  }
}
