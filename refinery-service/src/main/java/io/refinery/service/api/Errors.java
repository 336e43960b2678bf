package io.refinery.service.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.report.ApiError;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.flow.Rollout;
import io.refinery.service.gate.AccessDeniedException;
import io.refinery.service.gate.AuthenticationException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Gives every failure the same JSON shape, and keeps stack traces in the log. */
class Errors {
  private static final Logger LOG = Logger.getLogger(Errors.class);

  private final Cluster cluster;

  Errors(Cluster cluster) {
    this.cluster = cluster;
  }

  @ServerExceptionMapper
  Response declined(DeclinedException declined) {
    Verdict verdict = declined.verdict();
    int status =
        switch (verdict.outcome()) {
          case UNKNOWN -> 404;
          case STALE -> 412;
          default -> 422;
        };
    return answer(status, verdict.message(), verdict.problems());
  }

  @ServerExceptionMapper
  Response denied(AccessDeniedException denied) {
    return answer(403, String.valueOf(denied.getMessage()), List.of());
  }

  @ServerExceptionMapper
  Response unrecognized(AuthenticationException stranger) {
    return answer(401, String.valueOf(stranger.getMessage()), List.of());
  }

  @ServerExceptionMapper(DataFailure.class)
  Response unavailable(RuntimeException failure) {
    return answer(503, String.valueOf(failure.getMessage()), List.of());
  }

  @ServerExceptionMapper
  Response overdue(Rollout.Overdue overdue) {
    return answer(504, String.valueOf(overdue.getMessage()), List.of());
  }

  @ServerExceptionMapper
  Response brokerAway(TimeoutException silence) {
    return unavailable(cluster.timeout(silence));
  }

  @ServerExceptionMapper
  Response kafka(KafkaException failure) {
    return answer(503, "Kafka did not carry out the request: " + failure.getMessage(), List.of());
  }

  @ServerExceptionMapper
  Response http(WebApplicationException failure) {
    String message =
        failure.getCause() instanceof JsonProcessingException
            ? "the body is not the JSON that this request takes, or lacks a field; see /q/openapi"
            : "the API has no such path, method or parameter value; see /q/openapi";
    return answer(failure.getResponse().getStatus(), message, List.of());
  }

  @ServerExceptionMapper
  Response defect(RuntimeException defect) {
    LOG.error("A request failed", defect);
    return answer(
        500, "Refinery broke on this request; the server's log has the details", List.of());
  }

  private static Response answer(int status, String message, List<Finding> problems) {
    return Response.status(status)
        .type(MediaType.APPLICATION_JSON)
        .entity(new ApiError(message, problems))
        .build();
  }
}
