package io.refinery.service.api;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import io.refinery.contracts.flow.Names;
import java.util.Map;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.PathItem;
import org.eclipse.microprofile.openapi.models.media.Content;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.parameters.Parameter;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;

/** Adds to the OpenAPI document what holds for the whole API. */
@OpenApiFilter(OpenApiFilter.RunStage.BUILD)
public class ApiDescription implements OASFilter {

  /**
   * A report always has all its fields, null or not. One that is only ever sent may be left out.
   */
  @Override
  public Schema filterSchema(Schema schema) {
    return schema.getProperties() == null
        ? schema
        : schema.required(
            schema.getProperties().entrySet().stream()
                .filter(field -> !Boolean.TRUE.equals(field.getValue().getWriteOnly()))
                .map(Map.Entry::getKey)
                .toList());
  }

  @Override
  public Parameter filterParameter(Parameter parameter) {
    return parameter.getIn() == Parameter.In.PATH && parameter.getName().equals("name")
        ? parameter.description("The name. To choose one, " + Names.RULE + ".")
        : parameter;
  }

  @Override
  public Operation filterOperation(Operation operation) {
    operation.getResponses().removeAPIResponse("400");
    if (operation.getParameters() != null) {
      operation
          .getResponses()
          .addAPIResponse("404", error("Nothing has this name."))
          .addAPIResponse("422", error("The request was refused."));
    }
    operation
        .getResponses()
        .addAPIResponse(
            "401", error("The server needs a bearer token, and got none that it knows."))
        .addAPIResponse("403", error("The caller's roles do not allow this."))
        .addAPIResponse("503", error("Kafka or the controller did not answer."));
    return operation;
  }

  @Override
  public PathItem filterPathItem(PathItem path) {
    path.getOperations().entrySet().stream()
        .filter(each -> each.getKey() != PathItem.HttpMethod.GET)
        .map(Map.Entry::getValue)
        .forEach(
            change ->
                change
                    .addParameter(
                        header(
                            ConditionalRequests.IDEMPOTENCY_KEY,
                            "Any text of your choosing. A change that is sent again with it is made once."))
                    .addParameter(
                        header(
                            "If-Match",
                            "The version that a change is based on, or 0 for none. Another is answered with 412.")));
    return path;
  }

  private static Parameter header(String name, String description) {
    return OASFactory.createParameter()
        .name(name)
        .in(Parameter.In.HEADER)
        .description(description)
        .schema(OASFactory.createSchema().addType(Schema.SchemaType.STRING));
  }

  private static APIResponse error(String description) {
    Schema schema = OASFactory.createSchema().ref("ApiError");
    Content content =
        OASFactory.createContent()
            .addMediaType("application/json", OASFactory.createMediaType().schema(schema));
    return OASFactory.createAPIResponse().description(description).content(content);
  }
}
