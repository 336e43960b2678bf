package io.refinery.service.monitor;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.WebhookConnection;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Monitor;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.profile.ProfileSettings;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** What a flow's monitors need of the server on which it is published. */
@Singleton
public record MonitorCheck(ServerConnections connections, ProfileSettings profiles) {

  public List<Problem> problemsOf(Flow flow, Catalog catalog) {
    List<Problem> problems = new ArrayList<>();
    for (Monitor monitor : flow.monitors()) {
      if (monitor.type().readsProfile() && profiles.address() == null) {
        problems.add(
            new Problem(
                monitor.node().span(),
                "this monitor reads the flow's profile",
                ProfileSettings.ABSENT));
      }
      if (monitor.webhook() != null) {
        Span at = monitor.node().nearest("webhook").span();
        try {
          connections
              .of(catalog, flow.project())
              .require(monitor.webhook(), at, WebhookConnection.class, Access.WRITE);
        } catch (Refusal refusal) {
          problems.addAll(refusal.problems());
        } catch (DataRefusal refusal) {
          problems.add(new Problem(at, String.valueOf(refusal.getMessage()), null));
        }
      }
    }
    return problems;
  }
}
