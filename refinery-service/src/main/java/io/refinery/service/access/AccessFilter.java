package io.refinery.service.access;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.AuditEntry;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.ProjectReport;
import io.refinery.service.audit.AuditTrail;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.RequestAuthor;
import io.refinery.service.gate.AccessDeniedException;
import io.refinery.service.gate.AuthenticationException;
import io.refinery.service.gate.AuthenticationFilter;
import io.refinery.service.gate.Caller;
import io.refinery.service.gate.Role;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jspecify.annotations.Nullable;

/**
 * Stands before every method of the API: it applies the {@link AccessPolicy}, and writes the audit
 * trail.
 */
@Singleton
class AccessFilter {
  private static final Logger LOG = Logger.getLogger(AccessFilter.class);
  private static final String CALL = ApiCall.class.getName();

  /** What is sent as a POST for its body's sake, and changes nothing. */
  private static final Pattern QUESTION =
      Pattern.compile(
          "POST (standardize|import-plans|flows/\\*/(diff|resets)|projects/\\*/(editor/.*|blocks/check|connections/\\*/test))");

  private final CatalogFollower follower;
  private final AuditTrail audit;

  AccessFilter(CatalogFollower follower, AuditTrail audit) {
    this.follower = follower;
    this.audit = audit;
  }

  @ServerRequestFilter
  void judge(ContainerRequestContext request, ResourceInfo resource, RoutingContext context) {
    ApiCall call = ApiCall.of(request, resource);
    Caller caller = AuthenticationFilter.callerOf(context);
    if (call.isUnder("session")) {
      return;
    } else if (caller == null) {
      throw new AuthenticationException("this server needs a token");
    }
    request.setProperty(CALL, call);
    RequestAuthor.begin(caller.name());
    if (!caller.is(Role.ADMIN)) {
      try {
        Catalog catalog = follower.fresh();
        new AccessPolicy(caller, catalog).judge(call);
        new HiddenValuePolicy(caller, catalog).judge(call);
      } catch (AccessDeniedException denied) {
        if (isChange(call)) {
          record(caller, call, "denied");
        }
        throw denied;
      }
    }
  }

  @ServerResponseFilter
  void conclude(
      ContainerRequestContext request, ContainerResponseContext response, RoutingContext context) {
    boolean recorded = RequestAuthor.end();
    Caller caller = AuthenticationFilter.callerOf(context);
    if (caller == null || !(request.getProperty(CALL) instanceof ApiCall call)) {
      return;
    }
    if (response.getEntity() instanceof List<?> items && !caller.is(Role.VIEWER)) {
      response.setEntity(
          items.stream().filter(visibleTo(caller, call)).toList(),
          response.getEntityAnnotations(),
          response.getMediaType());
    }
    if (!recorded && isChange(call) && response.getStatus() < 300) {
      record(caller, call, "done");
    }
  }

  private Predicate<Object> visibleTo(Caller caller, ApiCall call) {
    if (!call.subject().isEmpty()) {
      return item -> true;
    }
    Catalog catalog = follower.fresh();
    return item -> {
      String project = null;
      if (item instanceof FlowStatus flow) {
        project = catalog.projectOfFlow(flow.name());
      } else if (item instanceof DatasetReport dataset) {
        project = catalog.projectOfDataset(dataset.name());
      } else if (item instanceof ProjectReport report) {
        project = report.name();
      } else if (item instanceof AuditEntry entry) {
        project = entry.project();
      }
      return project != null && caller.is(Role.VIEWER, project);
    };
  }

  private static boolean isChange(ApiCall call) {
    return !call.reads()
        && !QUESTION.matcher(call.operation()).matches()
        && !call.operation().equals("PUT projects/*/drafts/*");
  }

  private void record(Caller caller, ApiCall call, String outcome) {
    String file =
        Stream.of("path", "name")
            .flatMap(key -> Stream.ofNullable(call.query(key)))
            .findFirst()
            .orElse(null);
    String action = call.method() + " " + call.request().getUriInfo().getPath();
    try {
      audit.add(
          new AuditEntry(
              Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
              caller.name(),
              action,
              projectOf(call),
              file != null && call.isUnder("projects/*/files") ? file : call.name(),
              null,
              outcome));
    } catch (UnavailableException | KafkaException away) {
      // It has happened, so an error would mislead the caller.
      LOG.errorf(
          "The audit trail lacks this: %s, %s by %s", call.operation(), outcome, caller.name());
    }
  }

  private @Nullable String projectOf(ApiCall call) {
    if (call.isUnder("flows/*")) {
      return follower.fresh().projectOfFlow(call.subject());
    } else if (call.isUnder("datasets/*")) {
      return follower.fresh().projectOfDataset(call.subject());
    }
    return call.isUnder("projects/*") ? call.subject() : null;
  }
}
