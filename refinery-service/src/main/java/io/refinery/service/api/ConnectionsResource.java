package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.ConnectionReport;
import io.refinery.contracts.report.ConnectionTrial;
import io.refinery.contracts.report.Listing;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.connection.ConnectionLibrary;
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
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/connections")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "connections", description = "Databases, folders and buckets that flows reach by name.")
public class ConnectionsResource {
  private final ConnectionLibrary connections;

  ConnectionsResource(ConnectionLibrary connections) {
    this.connections = connections;
  }

  @GET
  @Operation(
      operationId = "listConnections",
      summary = "Gives a project's connections and the server's own, by name.")
  public List<ConnectionReport> list(@PathParam("project") String project) {
    return connections.list(project);
  }

  @GET
  @Path("{name}")
  @Operation(operationId = "getConnection", summary = "Gives a connection, and what uses it.")
  public ConnectionReport show(
      @PathParam("project") String project, @PathParam("name") String name) {
    return connections.show(project, name);
  }

  @PUT
  @Path("{name}")
  @Operation(
      operationId = "saveConnection",
      summary = "Creates or replaces a connection.",
      description = "A URL with a password in it is refused, and never stored.")
  @RequestBody(
      description = "YAML or JSON with url, and perhaps secret, access and description.",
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
    // One byte past the limit is enough to have it refused.
    return connections.save(
        project, name, new String(text.readNBytes(Limits.FLOW_BYTES + 1), UTF_8), replace);
  }

  @DELETE
  @Path("{name}")
  @Operation(operationId = "deleteConnection", summary = "Removes a connection that nothing uses.")
  public Verdict delete(@PathParam("project") String project, @PathParam("name") String name) {
    return connections.delete(project, name);
  }

  @POST
  @Path("{name}/test")
  @Operation(
      operationId = "testConnection",
      summary = "Tries a connection, and leaves nothing behind.")
  public ConnectionTrial test(
      @PathParam("project") String project, @PathParam("name") String name) {
    return connections.test(project, name);
  }

  @GET
  @Path("{name}/browse")
  @Operation(
      operationId = "browseConnection",
      summary = "Gives the files in a folder, or the schemas, tables or columns of a database.")
  public Listing browse(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @Parameter(description = "The path of an earlier item. Default: the top.") @QueryParam("path")
          @Nullable String path) {
    return connections.browse(project, name, path == null ? "" : path);
  }
}
