package io.refinery.service.api;

import static java.util.Objects.requireNonNull;

import io.refinery.service.reject.Selection;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters that choose among a flow's rejects. With none, all are meant. */
public class ChosenRejects {
  @Parameter(description = "Only those of the step with this id.")
  @QueryParam("step")
  @Nullable String step;

  @Parameter(description = "Only those of the source with this name.")
  @QueryParam("source")
  @Nullable String source;

  @Parameter(description = "Only those of this column.")
  @QueryParam("column")
  @Nullable String column;

  @Parameter(description = "Only those whose reason holds this text.")
  @QueryParam("reason")
  @Nullable String reason;

  @Parameter(description = "Only those with one of these values in their column.")
  @QueryParam("value")
  List<String> values = List.of();

  @Parameter(description = "Only those with one of these origins.")
  @QueryParam("origin")
  List<String> origins = List.of();

  @Parameter(description = "Only those in one of the groups with these ids.")
  @QueryParam("group")
  List<String> groups = List.of();

  @Parameter(description = "Only those that have not come or changed since this list of groups.")
  @QueryParam("as_of")
  @Nullable String asOf;

  @Context @Nullable UriInfo request;

  /** The values come from the address itself, since binding drops one that is empty text. */
  Selection selection() {
    MultivaluedMap<String, String> query = requireNonNull(request).getQueryParameters();
    return new Selection(
        step == null ? query.getFirst("step") : step,
        column == null ? query.getFirst("column") : column,
        reason == null || reason.isEmpty() ? null : reason,
        Set.copyOf(query.getOrDefault("value", values)),
        Set.copyOf(query.getOrDefault("origin", origins)),
        Set.copyOf(query.getOrDefault("group", groups)),
        asOf,
        source == null ? query.getFirst("source") : source);
  }
}
