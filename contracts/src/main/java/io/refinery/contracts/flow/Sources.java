package io.refinery.contracts.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a flow's {@code source} or its {@code sources} as one list of named sources. */
final class Sources {
  private Sources() {}

  static Map<String, Source> of(
      @Nullable Source lone, Map<String, Source> named, Node.Mapping flow) {
    if (!(flow.get("sources") instanceof Node.Mapping written) || written.entries().isEmpty()) {
      if (lone == null) {
        throw new Refusal(
            flow.span(), "\"source\" is missing", "source: Where the records come from.");
      }
      return Map.of(Flow.LONE_SOURCE, lone);
    } else if (lone != null) {
      throw new Refusal(
          lone.node().span(),
          "give \"source\" or \"sources\", not both",
          "move this one under sources, with a name");
    } else if (named.size() > Limits.FLOW_SOURCES) {
      throw new Refusal(
          written.entries().get(Limits.FLOW_SOURCES).key().span(),
          "a flow is limited to " + Limits.FLOW_SOURCES + " sources",
          "read several topics as one source with topics, or several files with a pattern");
    }
    for (Node.Mapping.Entry entry : written.entries()) {
      String name = entry.key().text();
      if (!Names.isValid(name) || name.equals("target")) {
        throw new Refusal(
            entry.key().span(),
            "\"" + name + "\" cannot be used as a source's name",
            Names.isValid(name) ? "choose another" : Names.RULE);
      }
    }
    return named;
  }
}
