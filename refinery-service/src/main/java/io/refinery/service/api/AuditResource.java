package io.refinery.service.api;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.AuditEntry;
import io.refinery.service.audit.AuditTrail;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.gate.AuthenticationFilter;
import io.refinery.service.gate.Caller;
import io.refinery.service.gate.Role;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/audit")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "audit", description = "Who published and changed what.")
public class AuditResource {
  private static final int MOST = 10_000;

  private final AuditTrail trail;

  AuditResource(AuditTrail trail) {
    this.trail = trail;
  }

  @GET
  @Operation(
      operationId = "listAuditEntries",
      summary = "Gives the last entries, newest first, of the projects whose admin the caller is.")
  public List<AuditEntry> list(
      @Parameter(description = "Only this project's.") @QueryParam("project")
          @Nullable String project,
      @Parameter(description = "Only those about a thing of this name.") @QueryParam("name")
          @Nullable String name,
      @Parameter(description = "Only this author's.") @QueryParam("author") @Nullable String author,
      @Parameter(description = "Only those from this ISO time or date on.") @QueryParam("since")
          @Nullable String since,
      @Parameter(description = "The most to give, up to 10,000.")
          @QueryParam("limit")
          @DefaultValue("100")
          int limit,
      @Context RoutingContext context) {
    if (limit < 1 || limit > MOST) {
      throw DeclinedException.refused(
          "limit", "choose a limit from 1 to 10,000, or read the topic " + Topics.AUDIT);
    }
    Caller caller = Objects.requireNonNull(AuthenticationFilter.callerOf(context));
    return trail.latest(
        entry ->
            (entry.project() == null
                    ? caller.is(Role.ADMIN)
                    : caller.is(Role.ADMIN, entry.project()))
                && (project == null || project.equals(entry.project()))
                && (name == null || name.equals(entry.name()))
                && (author == null || author.equals(entry.author())),
        since == null ? Instant.EPOCH : time(since),
        limit);
  }

  private static Instant time(String text) {
    try {
      return Instant.parse(text.contains("T") ? text : text + "T00:00:00Z");
    } catch (DateTimeException e) {
      throw DeclinedException.refused(
          "since", "write the time like 2026-03-01 or 2026-03-01T09:30:00Z");
    }
  }
}
