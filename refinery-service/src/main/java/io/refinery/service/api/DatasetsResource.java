package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.Upload;
import io.refinery.service.project.Projects;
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
import java.util.function.Predicate;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/datasets")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "datasets", description = "Reference data that flows look values up in.")
public class DatasetsResource {
  private static final String FILE =
      "The file's name, for messages. Its extension gives the format.";
  private static final String OPTIONS =
      "A source's options, as JSON or YAML, such as {\"delimiter\": \";\"}.";
  private static final String FORCE =
      "Goes ahead even if that leaves its readers no rows, or takes from a job or draft what it needs.";
  private static final String CONTENT = "The file, of up to 1 GiB.";

  private final DatasetLibrary datasets;
  private final DatasetFeeds feeds;
  private final Projects projects;

  DatasetsResource(DatasetLibrary datasets, DatasetFeeds feeds, Projects projects) {
    this.datasets = datasets;
    this.feeds = feeds;
    this.projects = projects;
  }

  @GET
  @Operation(operationId = "listDatasets", summary = "Gives every dataset, by name.")
  public List<DatasetReport> list(
      @Parameter(description = "Only this project's.") @QueryParam("project")
          @Nullable String project) {
    Predicate<String> wanted = projects.holds(project, "dataset");
    return datasets.list().stream().filter(dataset -> wanted.test(dataset.name())).toList();
  }

  @GET
  @Path("{name}")
  @Operation(operationId = "getDataset", summary = "Gives a dataset's version, size and columns.")
  public DatasetReport show(@PathParam("name") String name) {
    return datasets.show(name);
  }

  @PUT
  @Path("{name}")
  @Operation(
      operationId = "loadDataset",
      summary = "Creates a dataset from a file, or replaces it in one step.",
      description =
          "Refused if a row is unreadable, or if the file lacks a column that a flow uses.")
  @RequestBody(
      description = CONTENT,
      required = true,
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM,
              schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public Verdict load(
      @PathParam("name") String name,
      @Parameter(description = FILE) @QueryParam("file") @DefaultValue("upload") String file,
      @Parameter(description = OPTIONS) @QueryParam("options") @DefaultValue("{}") String options,
      @Parameter(description = "Its project. Default: the one it is in, or else default.")
          @QueryParam("project")
          @Nullable String project,
      @Parameter(description = FORCE) @QueryParam("force") boolean force,
      @Parameter(
              description =
                  "Whether the last file's types, nulls and columns hold where none are given.")
          @QueryParam("keep_options")
          @DefaultValue("true")
          boolean keepsOptions,
      InputStream content) {
    return datasets.load(
        name,
        new Upload(file, options, content),
        new DatasetLibrary.Terms(project, force, keepsOptions));
  }

  @POST
  @Path("{name}/rows")
  @Operation(
      operationId = "addToDataset",
      summary = "Adds a file's rows to a dataset, all or none.")
  @RequestBody(
      description = CONTENT,
      required = true,
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM,
              schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public Verdict add(
      @PathParam("name") String name,
      @Parameter(description = FILE) @QueryParam("file") @DefaultValue("upload") String file,
      @Parameter(description = OPTIONS) @QueryParam("options") @DefaultValue("{}") String options,
      InputStream content) {
    return datasets.add(name, new Upload(file, options, content));
  }

  @PUT
  @Path("{name}/source")
  @Operation(
      operationId = "loadDatasetFromSource",
      summary = "Creates or replaces a dataset from a table, a query, a topic or a flow's output.")
  @RequestBody(
      description = "The source, as a flow would write it.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public Verdict loadFrom(
      @PathParam("name") String name,
      @Parameter(description = "Its project. Default: the one it is in, or else default.")
          @QueryParam("project")
          @Nullable String project,
      @Parameter(description = "Whether it goes on changing with its topic.")
          @QueryParam("follow")
          @DefaultValue("true")
          boolean follow,
      @Parameter(description = FORCE) @QueryParam("force") boolean force,
      InputStream source)
      throws IOException {
    return feeds.load(
        name, project, new String(source.readNBytes(Limits.FLOW_BYTES + 1), UTF_8), follow, force);
  }

  @GET
  @Path("{name}/versions")
  @Operation(
      operationId = "listDatasetVersions",
      summary = "Gives the versions that are kept, oldest first.")
  public List<DatasetVersion> history(@PathParam("name") String name) {
    return datasets.history(name);
  }

  @POST
  @Path("{name}/rollback")
  @Operation(
      operationId = "rollBackDataset",
      summary = "Makes a new version with an earlier one's rows.")
  public Verdict rollBack(
      @PathParam("name") String name,
      @Parameter(description = "Default: the one before the latest.") @QueryParam("version")
          @Nullable Integer version,
      @Parameter(description = FORCE) @QueryParam("force") boolean force) {
    return datasets.rollBack(name, version, force);
  }

  @DELETE
  @Path("{name}")
  @Operation(operationId = "deleteDataset", summary = "Removes a dataset that nothing uses.")
  public Verdict delete(
      @PathParam("name") String name,
      @Parameter(description = "Deletes it even if drafts read it.") @QueryParam("force")
          boolean force) {
    return datasets.delete(name, force);
  }
}
