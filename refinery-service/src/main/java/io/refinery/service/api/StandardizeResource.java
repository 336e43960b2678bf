package io.refinery.service.api;

import io.refinery.service.dataset.Standardizer;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/standardize")
@Produces(MediaType.APPLICATION_JSON)
@Consumes(MediaType.APPLICATION_JSON)
@Tag(name = "standardize", description = "Values that are one thing spelt differently.")
public class StandardizeResource {
  private final Standardizer standardizing;

  StandardizeResource(Standardizer standardizing) {
    this.standardizing = standardizing;
  }

  @POST
  @Operation(
      operationId = "proposeStandardizing",
      summary =
          "Clusters values, or finds the nearest in a dataset, and gives the step for those accepted.")
  public Standardizer.Answer propose(Standardizer.Question question) {
    return standardizing.answer(question);
  }
}
