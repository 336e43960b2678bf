package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.RejectGroups;
import io.refinery.contracts.report.SettlementReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.flow.SourceFields;
import io.refinery.service.reject.RejectService;
import io.refinery.service.reject.Selection;
import jakarta.ws.rs.BeanParam;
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
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/flows/{name}/rejects")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "rejects", description = "The records that a flow rejected, and ways to settle them.")
public class RejectsResource {
  private static final String JSON_LINES = "application/x-ndjson";

  private final RejectService rejectService;
  private final SourceFields fields;

  RejectsResource(RejectService rejectService, SourceFields fields) {
    this.rejectService = rejectService;
    this.fields = fields;
  }

  @GET
  @Produces(JSON_LINES)
  @Operation(operationId = "listRejects", summary = "Gives a flow's open rejects.")
  @APIResponse(
      responseCode = "200",
      description = "A line of JSON for each, with origin, step, column, reason and record.",
      content = @Content(mediaType = JSON_LINES, schema = @Schema(type = SchemaType.STRING)))
  public StreamingOutput list(
      @PathParam("name") String name,
      @BeanParam ChosenRejects chosen,
      @Parameter(description = "Gives those that were discarded or corrected instead.")
          @QueryParam("settled")
          boolean settled,
      @Parameter(description = "The most to give. Default: all.") @QueryParam("limit")
          @Nullable Long limit) {
    if (limit != null && limit < 1) {
      throw DeclinedException.refused(name, "limit is a number from 1");
    }
    Consumer<Consumer<String>> rejects =
        rejectService.list(
            name, chosen.selection(), settled, limit == null ? Long.MAX_VALUE : limit);
    return out -> rejects.accept(line -> write(line, out));
  }

  @GET
  @Path("groups")
  @Operation(
      operationId = "groupRejects",
      summary = "Counts open rejects by step, column, reason and value.")
  public RejectGroups groups(@PathParam("name") String name, @BeanParam ChosenRejects chosen) {
    return rejectService.groups(name, chosen.selection());
  }

  @GET
  @Path("references")
  @Operation(
      operationId = "listRejectReferences",
      summary = "Gives the dataset to which each step's rejected values can be added, by step.")
  public Map<String, String> references(@PathParam("name") String name) {
    return rejectService.references(name);
  }

  @GET
  @Path("fields")
  @Operation(
      operationId = "listSourceFields",
      summary = "Says what each field mostly holds in the source's recent records.")
  public List<SourceFields.SourceField> fields(
      @PathParam("name") String name,
      @Parameter(description = "Which source, if the flow has several.") @QueryParam("source")
          @Nullable String source) {
    return fields.of(name, source);
  }

  @GET
  @Path("warnings")
  @Operation(
      operationId = "listReplayWarnings",
      summary = "Says which targets a replay of these rejects would give a window's row again.")
  public List<Finding> warnings(@PathParam("name") String name, @BeanParam ChosenRejects chosen) {
    return rejectService.warnings(name, chosen.selection());
  }

  @POST
  @Path("allow")
  @Operation(
      operationId = "allowRejectedValues",
      summary = "Adds the rejects' values to the dataset in which their step did not find them.")
  public Verdict allow(@PathParam("name") String name, @BeanParam ChosenRejects chosen) {
    return rejectService.allow(name, chosen.selection());
  }

  @POST
  @Path("replay")
  @Operation(
      operationId = "replayRejects",
      summary = "Sends open rejects through the current version, and waits for them.",
      description =
          "It is safe to repeat: each reject is settled once. Ask for its warnings first.")
  public SettlementReport replay(@PathParam("name") String name, @BeanParam ChosenRejects chosen) {
    return rejectService.replay(name, chosen.selection());
  }

  @POST
  @Path("corrections")
  @Operation(
      operationId = "replayCorrectedRejects",
      summary = "Replays the rejects in an export, each with the record that it has there.")
  @RequestBody(
      description = "A line of JSON for each, with origin and record.",
      required = true,
      content = @Content(mediaType = JSON_LINES, schema = @Schema(type = SchemaType.STRING)))
  public SettlementReport correct(
      @PathParam("name") String name, @BeanParam ChosenRejects chosen, InputStream export)
      throws IOException {
    return rejectService.replayCorrected(
        name, chosen.selection(), export.readNBytes(Limits.CORRECTIONS_BYTES + 1));
  }

  @POST
  @Path("discard")
  @Operation(
      operationId = "discardRejects",
      summary = "Gives up open rejects. They count as filtered, and stay on record.")
  public SettlementReport discard(
      @PathParam("name") String name,
      @BeanParam ChosenRejects chosen,
      @Parameter(description = "Needed if nothing else chooses among them.") @QueryParam("all")
          boolean all) {
    Selection selection = chosen.selection();
    if (!all && selection.isUnchosen()) {
      throw DeclinedException.refused(name, "choose the rejects to discard, or give all=true");
    }
    return rejectService.discard(name, selection);
  }

  private static void write(String line, OutputStream out) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
