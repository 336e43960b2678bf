package io.refinery.service.api;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.MendReport;
import io.refinery.service.reject.RejectRepairer;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/flows/{name}/rejects/mend")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "rejects")
public class MendResource {
  private final RejectRepairer mender;

  MendResource(RejectRepairer mender) {
    this.mender = mender;
  }

  @POST
  @Operation(
      operationId = "proposeMend",
      summary = "Proposes steps that make one reject's correction in all records like it.",
      description = "Nothing is changed.")
  @RequestBody(
      description = "One line of JSON, with the reject's origin and its corrected record.",
      required = true,
      content =
          @Content(mediaType = "application/x-ndjson", schema = @Schema(type = SchemaType.STRING)))
  public MendReport propose(@PathParam("name") String name, InputStream correction)
      throws IOException {
    return mender.propose(name, correction.readNBytes(Limits.CORRECTIONS_BYTES + 1));
  }
}
