package io.refinery.service.api;

import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.control.ControlPlane;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.Upload;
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
import java.io.InputStream;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/datasets")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "datasets", description = "Reference data that flows look values up in.")
public class DatasetsResource {
  private static final String FILE =
      "The file's name, for messages. Its extension gives the format.";
  private static final String OPTIONS =
      "A source's options, as JSON or YAML, such as {\"delimiter\": \";\"}.";
  private static final String CONTENT = "The file: CSV, TSV, JSON or JSON Lines, of up to 1 GiB.";

  private final DatasetLibrary datasets;

  DatasetsResource(ControlPlane control) {
    datasets = control.datasets();
  }

  @GET
  @Operation(operationId = "listDatasets", summary = "Gives every dataset, by name.")
  public List<DatasetReport> list() {
    return datasets.list();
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
      InputStream content) {
    return datasets.load(name, new Upload(file, options, content));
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

  @DELETE
  @Path("{name}")
  @Operation(operationId = "deleteDataset", summary = "Removes a dataset that no flow uses.")
  public Verdict delete(@PathParam("name") String name) {
    return datasets.delete(name);
  }
}
