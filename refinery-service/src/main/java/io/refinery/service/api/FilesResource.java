package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.InputFile;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.editor.WorkspaceFiles;
import io.refinery.service.project.Projects;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/files")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "files", description = "A project's workspace: uploads, and what jobs write.")
public class FilesResource {
  private static final String PATH = "The path from the workspace.";

  @Schema(description = "Where an upload was put.")
  public record UploadedFile(@Schema(description = PATH) String path) {}

  private final Projects projects;
  private final ServerConnections connections;

  FilesResource(Projects projects, ServerConnections connections) {
    this.projects = projects;
    this.connections = connections;
  }

  @GET
  @Operation(
      operationId = "listFiles",
      summary = "Gives the paths in a folder. Those of folders end in a slash.")
  public List<String> list(
      @PathParam("project") String project,
      @Parameter(description = PATH) @QueryParam("folder") @DefaultValue("")
          @Nullable String folder) {
    return files(project).list(Objects.requireNonNullElse(folder, ""));
  }

  @POST
  @Operation(
      operationId = "uploadFile",
      summary =
          "Keeps a file under uploads/. It replaces none: a name that is taken gets a number.")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM,
              schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public UploadedFile upload(
      @PathParam("project") String project,
      @Parameter(description = "The file's name.") @QueryParam("name") @DefaultValue("upload")
          String name,
      InputStream content)
      throws IOException {
    return new UploadedFile(files(project).add(name, content));
  }

  @DELETE
  @Operation(operationId = "deleteFile", summary = "Removes a file, if it is there.")
  public void delete(
      @PathParam("project") String project,
      @Parameter(description = PATH) @QueryParam("path") @DefaultValue("/") String path) {
    files(project).delete(path);
  }

  @GET
  @Path("content")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Operation(operationId = "downloadFile", summary = "Gives a file's content.")
  @APIResponse(
      responseCode = "200",
      description = "The file.",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM,
              schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public RestResponse<StreamingOutput> download(
      @PathParam("project") String project,
      @Parameter(description = PATH) @QueryParam("path") @DefaultValue("/") String path) {
    InputFile file = files(project).read(path);
    StreamingOutput content =
        out -> {
          try (file) {
            file.stream(0).transferTo(out);
          }
        };
    String name =
        URLEncoder.encode(path.substring(path.lastIndexOf('/') + 1), UTF_8).replace("+", "%20");
    return RestResponse.ResponseBuilder.ok(content)
        .header("Content-Disposition", "attachment; filename*=UTF-8''" + name)
        .build();
  }

  private WorkspaceFiles files(String project) {
    projects.show(project);
    return new WorkspaceFiles(connections.workspaceOf(project));
  }
}
