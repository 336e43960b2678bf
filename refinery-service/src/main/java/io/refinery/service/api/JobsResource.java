package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.JobReport;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.contracts.report.RunReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.job.Jobs;
import io.refinery.service.job.RunInputs;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/jobs")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "jobs", description = "Flows over a whole input, their schedules and their runs.")
public class JobsResource {
  private static final String JSON_LINES = "application/x-ndjson";

  private final Jobs jobs;
  private final RunInputs inputs;

  JobsResource(Jobs jobs, RunInputs inputs) {
    this.jobs = jobs;
    this.inputs = inputs;
  }

  @GET
  @Operation(operationId = "listJobs", summary = "Gives a project's jobs, by name.")
  public List<JobReport> list(@PathParam("project") String project) {
    return jobs.list(project);
  }

  @PUT
  @Path("{name}")
  @Operation(operationId = "saveJob", summary = "Checks a job, and creates or replaces it.")
  @RequestBody(
      description = "The job, in YAML or JSON, with its flow inside.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public Verdict save(
      @PathParam("project") String project, @PathParam("name") String name, InputStream text)
      throws IOException {
    return jobs.save(project, name, text.readNBytes(Limits.FLOW_BYTES + 1));
  }

  @GET
  @Path("{name}")
  @Operation(operationId = "getJob", summary = "Gives a job, its next time and its latest run.")
  public JobReport show(@PathParam("project") String project, @PathParam("name") String name) {
    return jobs.show(project, name);
  }

  @DELETE
  @Path("{name}")
  @Operation(
      operationId = "deleteJob",
      summary = "Removes a job that is not running, and its runs.")
  public Verdict delete(@PathParam("project") String project, @PathParam("name") String name) {
    return jobs.delete(project, name);
  }

  @POST
  @Path("{name}/runs")
  @Operation(
      operationId = "runJob",
      summary = "Queues a run, or gives the one that is queued already.")
  public RunReport run(@PathParam("project") String project, @PathParam("name") String name) {
    return jobs.run(project, name);
  }

  @GET
  @Path("{name}/runs")
  @Operation(operationId = "listJobRuns", summary = "Gives the runs that are kept, oldest first.")
  public List<RunReport> runs(
      @PathParam("project") String project, @PathParam("name") String name) {
    return jobs.runs(project, name);
  }

  @GET
  @Path("{name}/runs/{number}")
  @Operation(operationId = "getJobRun", summary = "Gives a run's state, progress and counts.")
  public RunReport showRun(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @PathParam("number") int number) {
    return jobs.showRun(project, name, number);
  }

  @POST
  @Path("{name}/runs/{number}/cancel")
  @Operation(operationId = "cancelJobRun", summary = "Has a run stop, with nothing written.")
  public RunReport cancel(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @PathParam("number") int number) {
    return jobs.cancel(project, name, number);
  }

  @GET
  @Path("{name}/runs/{number}/log")
  @Operation(operationId = "getJobRunLog", summary = "Gives the entries of a run's log so far.")
  public List<String> log(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @PathParam("number") int number) {
    return jobs.log(project, name, number);
  }

  @GET
  @Path("{name}/runs/{number}/profile")
  @Operation(operationId = "getJobRunProfile", summary = "Gives what a run of a profile job found.")
  @APIResponse(
      responseCode = "200",
      description = "The figures, suggested checks and a sample of the rows.",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_JSON,
              schema = @Schema(implementation = ProfileResult.class)))
  public InputStream profile(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @PathParam("number") int number) {
    return jobs.profiles().open(project, name, number);
  }

  @GET
  @Path("{name}/runs/{number}/changes")
  @Operation(
      operationId = "listJobRunInputChanges",
      summary = "Says which of a run's inputs have changed since it started.")
  public RunInputs.InputChanges changes(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @PathParam("number") int number) {
    return inputs.since(project, name, number);
  }

  @GET
  @Path("{name}/runs/{number}/rejects")
  @Produces(JSON_LINES)
  @Operation(
      operationId = "listJobRunRejects",
      summary = "Gives the rejects of a run that succeeded.")
  @APIResponse(
      responseCode = "200",
      description = "A line of JSON for each, with row, step, column, reason and record.",
      content = @Content(mediaType = JSON_LINES, schema = @Schema(type = SchemaType.STRING)))
  public StreamingOutput rejects(
      @PathParam("project") String project,
      @PathParam("name") String name,
      @PathParam("number") int number,
      @Parameter(description = "The most to give. Default: all.") @QueryParam("limit")
          @Nullable Long limit) {
    if (limit != null && limit < 1) {
      throw DeclinedException.refused(name, "limit is a number from 1");
    }
    BufferedReader rejects = jobs.rejects(project, name, number);
    return out -> {
      try (rejects) {
        Iterator<String> lines =
            rejects.lines().limit(limit == null ? Long.MAX_VALUE : limit).iterator();
        while (lines.hasNext()) {
          out.write((lines.next() + "\n").getBytes(UTF_8));
        }
      }
    };
  }
}
