package io.refinery.service.api;

import io.refinery.contracts.report.KeptProfile;
import io.refinery.service.job.Jobs;
import io.refinery.service.job.KeptProfiles;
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

@Path("/api/projects/{project}/profiles")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "jobs")
public class KeptProfilesResource {
  private final KeptProfiles profiles;

  KeptProfilesResource(Jobs jobs) {
    profiles = jobs.profiles();
  }

  @GET
  @Operation(
      operationId = "listKeptProfiles",
      summary = "Lists the results of profile jobs, by input and newest first.")
  public List<KeptProfile> list(
      @PathParam("project") String project,
      @Parameter(description = "Only those of the dataset, file, table or topic of this name.")
          @QueryParam("input")
          @Nullable String input) {
    return profiles.list(project, input);
  }
}
