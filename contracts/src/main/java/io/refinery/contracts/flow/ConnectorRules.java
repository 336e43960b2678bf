package io.refinery.contracts.flow;

import io.refinery.contracts.Sinks;
import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import java.util.Map;
import java.util.regex.Pattern;

/** What a {@code connector} target may pass to Kafka Connect. */
final class ConnectorRules {
  /** With one of these, a flow could write outside the connections that it was given. */
  private static final Pattern OWN_SINK =
      Pattern.compile(Pattern.quote(Sinks.PACKAGE) + ".*|(File|Table)Sink(Connector)?");

  private static final Pattern RESERVED =
      Pattern.compile(
          "connector\\.class|topics(\\.regex)?|(consumer|producer|admin)\\.override\\..*");
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i).*(password|passphrase|secret|token|(secret\\.access|api|private)\\.?key)");
  private static final Pattern OTHER_VARIABLE =
      Pattern.compile("\\$\\{env:(?!REFINERY_SECRET_\\w+})");

  private ConnectorRules() {}

  static void check(String connector, Map<String, String> settings, Node.Mapping target) {
    if (!connector.matches("[\\w.$]+") || OWN_SINK.matcher(connector).matches()) {
      throw new Refusal(
          target.nearest("connector").span(),
          "a connector is the class of another maker's sink",
          "name one such as com.example.SearchSinkConnector, or use a table or file target");
    }
    settings.forEach(
        (name, value) -> check(name, value, target.nearest("settings").nearest(name).span()));
  }

  private static void check(String name, String value, Span at) {
    if (RESERVED.matcher(name).matches()) {
      throw new Refusal(at, "\"" + name + "\" is Refinery's to set", "remove it");
    } else if (name.equals(Sinks.DEAD_LETTERS) && value.strip().startsWith(Topics.PREFIX)) {
      throw new Refusal(at, "this topic belongs to Refinery", "choose another name");
    } else if (OTHER_VARIABLE.matcher(value).find()
        || (SECRET.matcher(name).matches() && !value.isEmpty() && !value.contains("${"))) {
      throw new Refusal(
          at,
          "a flow names its secrets, and never holds one",
          "write \"${env:REFINERY_SECRET_NAME}\", and set that variable where the worker starts");
    }
  }
}
