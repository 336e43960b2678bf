package io.refinery.service.api;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.BlockReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.reference.Form;
import io.refinery.service.block.BlockLibrary;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/projects/{project}/blocks")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "blocks", description = "Steps of your own, which the flows of a project name.")
public class BlocksResource {
  private final BlockLibrary blocks;

  BlocksResource(BlockLibrary blocks) {
    this.blocks = blocks;
  }

  @GET
  @Operation(operationId = "listBlocks", summary = "Gives a project's blocks, by name.")
  public List<BlockReport> list(@PathParam("project") String project) {
    return blocks.list(project);
  }

  @GET
  @Path("{name}")
  @Operation(operationId = "getBlock", summary = "Gives a block, and the flows that are behind it.")
  public BlockReport show(@PathParam("project") String project, @PathParam("name") String name) {
    return blocks.show(project, name);
  }

  @PUT
  @Path("{name}")
  @Operation(
      operationId = "saveBlock",
      summary = "Creates a block, or a new version of it.",
      description =
          "Published flows keep the version that they have until they are published again.")
  @RequestBody(
      description = "The block, as YAML or JSON.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public Verdict save(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @Parameter(description = ProjectsResource.REPLACE)
          @QueryParam("replace")
          @DefaultValue("true")
          boolean replace,
      InputStream text)
      throws IOException {
    return blocks.save(project, name, text.readNBytes(Limits.FLOW_BYTES + 1), replace);
  }

  @POST
  @Path("check")
  @Operation(
      operationId = "checkBlock",
      summary = "Checks a block without saving it, and gives its form.",
      description = "To try it on a sample, preview a flow that holds it under blocks.")
  @RequestBody(
      description = "The block, as YAML or JSON.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public Form check(@PathParam("project") String project, InputStream text) throws IOException {
    return BlockLibrary.check(text.readNBytes(Limits.FLOW_BYTES + 1));
  }

  @DELETE
  @Path("{name}")
  @Operation(operationId = "deleteBlock", summary = "Removes a block that nothing uses.")
  public Verdict delete(@PathParam("project") String project, @PathParam("name") String name) {
    return blocks.delete(project, name);
  }
}
