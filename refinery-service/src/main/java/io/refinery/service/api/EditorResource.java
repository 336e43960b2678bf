package io.refinery.service.api;

import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.dplyr.DplyrEditor;
import io.refinery.engine.expression.ColumnTest;
import io.refinery.engine.expression.Completion;
import io.refinery.engine.expression.TotalForm;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.reference.Form;
import io.refinery.engine.step.StepSettings;
import io.refinery.engine.value.Text;
import io.refinery.service.block.BlockLibrary;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.editor.Advice;
import io.refinery.service.editor.ColumnSummary;
import io.refinery.service.editor.Download;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.Grid;
import io.refinery.service.editor.Lens;
import io.refinery.service.editor.SheetReport;
import io.refinery.service.editor.TopicFormatFinder;
import io.refinery.service.editor.View;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/editor")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "editor", description = "A flow tried on a sample. Nothing here changes anything.")
public class EditorResource {
  @Schema(description = "The keys of every step, of a source and of a target, for forms.")
  public record EditorForms(
      List<Form> steps,
      @Schema(description = "What every step takes.") List<Form.FormField> settings,
      List<Form.FormField> source,
      List<Form.FormField> target,
      List<String> meanings,
      @Schema(description = "What a condition can ask of a column.") List<ColumnTest.Offer> tests,
      List<TotalForm.Offer> totals) {}

  @Schema(description = "A draft, and the part of its grid that is wanted.")
  public record PreviewQuestion(
      @Nullable View view,
      Grid.@Nullable Window window,
      @Schema(nullable = true) @Nullable Lens lens) {}

  @Schema(description = "The columns whose headers are wanted.")
  public record ColumnsQuestion(@Nullable View view, @Nullable List<String> columns) {}

  @Schema(description = "The column whose values are wanted.")
  public record ValuesQuestion(@Nullable View view, @Nullable String column) {}

  @Schema(description = "The column, or the cell, for which steps are to be suggested.")
  public record AdviceQuestion(
      @Nullable View view,
      @Nullable String column,
      @Schema(description = "Whether it is about one cell.") boolean cell,
      @Schema(description = "That cell's text.", nullable = true) @Nullable String text) {}

  @Schema(description = "Code that is being typed, and where the cursor stands.")
  public record CompletionQuestion(@Nullable View view, @Nullable String expression, int cursor) {}

  @Schema(description = "What a topic's records seem to be.")
  public record TopicFormat(
      @Schema(description = "The source's format.") String format,
      @Schema(description = "The source's envelope, if it needs one.") @Nullable String envelope,
      @Schema(description = "The source's delimiter, if it needs one.")
          @Nullable String delimiter) {}

  private final Editor editor;
  private final BlockLibrary blocks;

  EditorResource(Editor editor, BlockLibrary blocks) {
    this.editor = editor;
    this.blocks = blocks;
  }

  @GET
  @Path("forms")
  @Operation(
      operationId = "getForms",
      summary = "Gives the declarations of steps, sources and targets.")
  public EditorForms forms(@PathParam("project") String project) {
    return new EditorForms(
        Stream.concat(Form.ofSteps().stream(), blocks.forms(project).stream()).toList(),
        Form.fieldsOf(StepSettings.class),
        Form.fieldsOf(Source.class),
        Form.fieldsOf(Target.class),
        Meanings.BUILT_IN.names(),
        ColumnTest.offers(),
        TotalForm.OFFERS);
  }

  @GET
  @Path("topics")
  @Operation(
      operationId = "listReadableTopics",
      summary = "Gives the names of the topics that are not internal.")
  public List<String> topics(@PathParam("project") String project) {
    return editor.topics();
  }

  @GET
  @Path("topics/{topic}")
  @Operation(
      operationId = "getTopicFormat",
      summary = "Says how a topic is read, going by its newest records or else its subject.")
  public TopicFormat format(
      @PathParam("project") String project, @PathParam("topic") String topic) {
    TopicFormatFinder.Found found = editor.formatOf(topic);
    return new TopicFormat(
        Text.lower(found.format().name()),
        found.envelope() == null ? null : Text.lower(found.envelope().name()),
        found.delimiter());
  }

  @POST
  @Path("preview")
  @Operation(
      operationId = "previewFlow",
      summary = "Checks a flow, and gives a window of its sample after some steps.")
  public SheetReport preview(@PathParam("project") String project, PreviewQuestion question) {
    View view = given(given(question).view);
    return editor.preview(
        project, view, given(question.window), question.lens == null ? Lens.PLAIN : question.lens);
  }

  @POST
  @Path("columns")
  @Operation(
      operationId = "summarizeColumns",
      summary = "Gives columns' types, meanings, validity and histograms.")
  public List<ColumnSummary> columns(
      @PathParam("project") String project, ColumnsQuestion question) {
    List<String> names =
        given(given(question).columns).stream().map(EditorResource::given).toList();
    return editor.summaries(project, given(question.view), names);
  }

  @POST
  @Path("advice")
  @Operation(operationId = "suggestSteps", summary = "Suggests steps for a column or a cell.")
  public Advice advice(@PathParam("project") String project, AdviceQuestion question) {
    return editor.advise(
        project, given(given(question).view), given(question.column), question.cell, question.text);
  }

  @POST
  @Path("values")
  @Operation(
      operationId = "countValues",
      summary = "Gives each text of a column, with how often it occurs.")
  public Map<String, Long> values(@PathParam("project") String project, ValuesQuestion question) {
    return editor.values(project, given(given(question).view), given(question.column));
  }

  @POST
  @Path("completions")
  @Operation(
      operationId = "completeExpression",
      summary = "Gives what fits at a place in an expression, the best first.")
  public List<Completion> complete(
      @PathParam("project") String project,
      @Parameter(description = "Whether it may use aggregate functions.") @QueryParam("aggregates")
          boolean aggregates,
      CompletionQuestion question) {
    return editor.complete(
        project,
        given(given(question).view),
        given(question.expression),
        question.cursor,
        aggregates);
  }

  @POST
  @Path("dplyr/completions")
  @Operation(
      operationId = "completeDplyr",
      summary = "Gives what fits at a place in dplyr code, the best first.")
  public List<Completion> completeDplyr(
      @PathParam("project") String project, CompletionQuestion question) {
    return editor.completeDplyr(
        project, given(given(question).view), given(question.expression), question.cursor);
  }

  @GET
  @Path("dplyr/templates")
  @Operation(
      operationId = "getDplyrTemplates",
      summary = "Gives a command to start from for each verb of dplyr.")
  public List<DplyrEditor.Template> dplyrTemplates(@PathParam("project") String project) {
    return DplyrEditor.templates();
  }

  @POST
  @Path("download")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  @Operation(
      operationId = "downloadPreview",
      summary =
          "Gives the rows after some steps as a file: all of a bounded input, or a topic's sample.",
      description =
          "The header Refinery-Rejected counts the records that were rejected, and Refinery-Marked the texts that got an apostrophe, so that a spreadsheet does not run them.")
  @APIResponse(
      responseCode = "200",
      description = "The file.",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM,
              schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public RestResponse<StreamingOutput> download(
      @PathParam("project") String project,
      @Parameter(description = "Whether it is CSV, rather than .xlsx.") @QueryParam("csv")
          boolean csv,
      @Parameter(description = "Whether CSV is as a target would get it, with no apostrophes.")
          @QueryParam("exact")
          boolean exact,
      View view) {
    Download.Kind kind =
        !csv ? Download.Kind.XLSX : exact ? Download.Kind.EXACT_CSV : Download.Kind.CSV;
    Download download = editor.download(project, given(view), kind);
    return RestResponse.ResponseBuilder.<StreamingOutput>ok(download::sendTo)
        .header("Refinery-Rejected", download.rejected())
        .header("Refinery-Marked", download.marked())
        .build();
  }

  static <T> T given(@Nullable T part) {
    if (part == null) {
      throw DeclinedException.refused("editor", "the request lacks a field; see /q/openapi");
    }
    return part;
  }
}
