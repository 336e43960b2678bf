package io.refinery.service.api;

import io.refinery.contracts.report.Verdict;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.dataset.DatasetKeys;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/datasets/{name}/keys")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "datasets")
public class DatasetKeysResource {
  private final DatasetKeys keys;

  DatasetKeysResource(DatasetKeys keys) {
    this.keys = keys;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  @Operation(
      operationId = "addDatasetKeys",
      summary = "Adds a row for each of these values that a column lacks.",
      description = "Of values that are the same key, the first is taken.")
  public Verdict add(
      @PathParam("name") String name,
      @Parameter(description = "The dataset's column.", required = true)
          @QueryParam("column")
          @DefaultValue("")
          String column,
      @Parameter(description = "Whether values that differ only in case are the same key.")
          @QueryParam("ignore_case")
          boolean ignoreCase,
      @Nullable List<String> values) {
    if (values == null || values.contains(null)) {
      throw DeclinedException.refused(name, "give the values as a JSON list of texts");
    }
    List<DatasetKeys.SoughtKey> texts =
        values.stream().map(text -> new DatasetKeys.SoughtKey(text, false)).toList();
    return keys.add(name, column, new KeyRule(ignoreCase, false), texts, Map.of());
  }
}
