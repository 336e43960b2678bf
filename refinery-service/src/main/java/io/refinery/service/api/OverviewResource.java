package io.refinery.service.api;

import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.flow.Throughput;
import io.refinery.service.gate.AuthenticationFilter;
import io.refinery.service.gate.Caller;
import io.refinery.service.gate.Role;
import io.refinery.service.lineage.Lineage;
import io.refinery.service.lineage.LineageBuilder;
import io.refinery.service.project.Projects;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/projects")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "projects")
public class OverviewResource {
  @Schema(description = "How fast a flow has read in about the last five minutes.")
  public record FlowRates(
      String flow,
      @Schema(description = "Records a second, for every five seconds or so, oldest first.")
          List<Double> rates) {}

  private final Projects projects;
  private final Throughput throughput;
  private final CatalogFollower follower;
  private final ServerConnections connections;

  OverviewResource(
      Projects projects,
      Throughput throughput,
      CatalogFollower follower,
      ServerConnections connections) {
    this.projects = projects;
    this.throughput = throughput;
    this.follower = follower;
    this.connections = connections;
  }

  @GET
  @Path("{name}/lineage")
  @Operation(
      operationId = "getLineage",
      summary =
          "Gives a project's flows, jobs and datasets, with all that feeds them or is fed by them.")
  public Lineage lineage(@PathParam("name") String name, @Context RoutingContext context) {
    Caller caller = Objects.requireNonNull(AuthenticationFilter.callerOf(context));
    return LineageBuilder.of(
        name, project -> caller.is(Role.VIEWER, project), follower.fresh(), connections);
  }

  @GET
  @Path("{name}/rates")
  @Operation(
      operationId = "listFlowRates",
      summary = "Gives the recent rates of a project's flows.")
  public List<FlowRates> rates(@PathParam("name") String name) {
    return projects.show(name).holds().getOrDefault("flows", List.of()).stream()
        .map(flow -> new FlowRates(flow, throughput.of(flow)))
        .toList();
  }
}
