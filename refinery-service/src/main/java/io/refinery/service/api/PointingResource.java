package io.refinery.service.api;

import static io.refinery.service.api.EditorResource.given;

import io.refinery.engine.expression.ConditionForm;
import io.refinery.engine.expression.TotalForm;
import io.refinery.engine.row.RowSchema;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.Facets;
import io.refinery.service.editor.TextOffer;
import io.refinery.service.editor.View;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Turns what a user points at into steps and expressions. */
@Path("/api/projects/{project}/editor/pointing")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "editor")
public class PointingResource {
  @Schema(description = "An expression that is to be shown as a form.")
  public record ExpressionQuestion(@Nullable String expression) {}

  @Schema(description = "An expression as the forms that can say it. Both may be null.")
  public record ExpressionForms(
      @Schema(nullable = true) @Nullable ConditionForm condition,
      @Schema(nullable = true) @Nullable TotalForm total) {}

  @Schema(description = "Forms, and the data that their expressions are for.")
  public record FormsQuestion(
      @Nullable View view,
      @Nullable List<ConditionForm> conditions,
      @Nullable List<TotalForm> totals) {}

  @Schema(description = "The column whose values and patterns are wanted.")
  public record FacetsQuestion(
      @Nullable View view,
      @Nullable String column,
      @Schema(description = "Text that the values must hold.") @Nullable String search) {}

  @Schema(description = "A part of a cell's text, in UTF-16 units from 0.")
  public record SelectionQuestion(
      @Nullable View view, @Nullable String column, @Nullable String text, int start, int end) {}

  @Schema(description = "A draft as it is before the first of some steps, which count from 0.")
  public record BlockQuestion(@Nullable View view, @Nullable List<Integer> steps) {}

  @Schema(description = "A block's technology, inputs and code.")
  public record BlockStart(@Schema(description = "As JSON, with exact digits.") String text) {}

  private final Editor editor;

  PointingResource(Editor editor) {
    this.editor = editor;
  }

  @POST
  @Path("forms")
  @Operation(
      operationId = "readExpression",
      summary = "Gives an expression as a condition's form or a total's, if it is that simple.")
  public ExpressionForms read(@PathParam("project") String project, ExpressionQuestion question) {
    String expression = given(given(question).expression);
    return new ExpressionForms(ConditionForm.read(expression), TotalForm.read(expression));
  }

  @POST
  @Path("expressions")
  @Operation(
      operationId = "writeExpressions",
      summary = "Gives the expression of each condition, then of each total.",
      description = "It is empty for a form that is not filled in yet.")
  public List<String> write(@PathParam("project") String project, FormsQuestion question) {
    RowSchema rowSchema = editor.sheet(project, given(given(question).view)).rowSchema();
    return Stream.concat(
            given(question.conditions).stream().map(form -> given(form).write(rowSchema)),
            given(question.totals).stream().map(form -> given(form).write(rowSchema)))
        .toList();
  }

  @POST
  @Path("facets")
  @Operation(operationId = "getFacets", summary = "Gives a column's commonest values and patterns.")
  public Facets facets(@PathParam("project") String project, FacetsQuestion question) {
    return editor.facets(
        project, given(given(question).view), given(question.column), given(question.search));
  }

  @POST
  @Path("selection")
  @Operation(
      operationId = "suggestForSelection",
      summary = "Suggests steps that extract, split at, replace or remove a part of a cell.")
  public List<TextOffer> selection(
      @PathParam("project") String project, SelectionQuestion question) {
    return editor.offersFor(
        project,
        given(given(question).view),
        given(question.column),
        given(question.text),
        question.start,
        question.end);
  }

  @POST
  @Path("block")
  @Operation(
      operationId = "makeBlockOfSteps",
      summary = "Gives a block that does what some steps do, with their columns as inputs.")
  public BlockStart block(@PathParam("project") String project, BlockQuestion question) {
    return new BlockStart(
        editor.blockOf(project, given(given(question).view), given(question.steps)));
  }
}
