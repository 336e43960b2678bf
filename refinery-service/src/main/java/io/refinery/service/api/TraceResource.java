package io.refinery.service.api;

import io.refinery.contracts.report.TraceReport;
import io.refinery.contracts.report.TraceReport.TraceOutput;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.trace.Traces;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/flows/{name}/trace")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "trace", description = "Why one record came out as it did, or not at all.")
public class TraceResource {
  private final Traces traces;

  TraceResource(Traces traces) {
    this.traces = traces;
  }

  @GET
  @Operation(
      operationId = "traceRecord",
      summary = "Shows what each step did to a record, and where it ended.")
  public TraceReport trace(
      @PathParam("name") String name,
      @Parameter(description = "A source record, an output or a reject, as topic/partition/offset.")
          @QueryParam("origin")
          @Nullable String origin,
      @Parameter(description = "Or a key, of which the newest record is traced.") @QueryParam("key")
          @Nullable String key) {
    if (origin != null && key == null) {
      return traces.byOrigin(name, origin);
    } else if (key != null && origin == null) {
      return traces.byKey(name, key);
    }
    throw DeclinedException.refused(name, "give either an origin or a key");
  }

  @GET
  @Path("outputs")
  @Operation(operationId = "listLastOutputs", summary = "Gives the last records that a flow wrote.")
  public List<TraceOutput> outputs(@PathParam("name") String name) {
    return traces.lastOutputs(name);
  }
}
