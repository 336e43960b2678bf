package io.refinery.profiles.api;

import io.refinery.profiles.ProfileService;
import io.refinery.profiles.query.Answers;
import io.refinery.service.cluster.ProfileClient;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;

/** What the flow service asks on users' behalf. Its OpenAPI document describes the parameters. */
@Path("/api/profiles")
public class ProfilesResource {
  private final Answers answers;

  ProfilesResource(ProfileService service) {
    answers = service.answers();
  }

  @GET
  @Path("{topic: [\\w.-]+}/{view: \\w+}")
  public Response answer(
      @PathParam("topic") String topic, @PathParam("view") String view, UriInfo request) {
    return answers.to(topic, view, ProfileClient.parametersOf(request)).toResponse();
  }
}
