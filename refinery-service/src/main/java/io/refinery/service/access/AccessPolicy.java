package io.refinery.service.access;

import static io.refinery.service.gate.Role.ADMIN;
import static io.refinery.service.gate.Role.EDITOR;
import static io.refinery.service.gate.Role.VIEWER;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.gate.Caller;
import io.refinery.service.gate.Role;
import io.refinery.service.usage.DraftText;
import io.refinery.service.usage.ProjectBlocks;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which role each call needs. Under a project, a flow or a dataset, reading is for its viewers and
 * all else for its editors. Any other path is for the server's admins until it is named here.
 */
record AccessPolicy(Caller caller, Catalog catalog) {
  /** Returns if the call may go ahead. */
  void judge(ApiCall call) {
    String subject = call.subject();
    switch (call.operation()) {
      case "GET projects", "GET flows", "GET datasets" -> {
        String project = call.query("project");
        if (project != null) {
          caller.require(VIEWER, project);
        }
      }
      case "GET audit" -> {
        String project = call.query("project");
        if (project == null) {
          caller.requireAnywhere(ADMIN);
        } else {
          caller.require(ADMIN, project);
        }
      }
      case "PUT projects/*", "DELETE projects/*", "DELETE projects/*/connections/*" ->
          caller.require(ADMIN, subject);
      // A connection can send any of the server's secrets to any host.
      case "PUT projects/*/connections/*" -> caller.require(ADMIN);
      case "PUT flows/*", "POST flows/*/diff", "POST flows/*/resets" -> publishing(call);
      case "POST flows/*/rollback" -> rollingBack(call);
      case "PUT datasets/*" -> loading(call);
      case "PUT datasets/*/source" -> {
        loading(call);
        reading(
            call, text -> authorizer().toRead(Binder.bind(Documents.parse(text), Source.class)));
      }
      case "PUT projects/*/jobs/*" -> {
        caller.require(EDITOR, subject);
        reading(call, text -> authorizer().toRun(Job.parse(text).flow(), subject));
      }
      case "PUT projects/*/blocks/*" -> {
        caller.require(EDITOR, subject);
        reading(call, text -> authorizer().toChangeBlock(subject, call.name(), text));
      }
      case "POST standardize" -> {
        caller.requireAnywhere(EDITOR);
        authorizer().toSee(catalog.projectOfDataset(call.json().path("dataset").asText()));
      }
      default -> byPath(call);
    }
  }

  private void byPath(ApiCall call) {
    Role role = call.reads() ? VIEWER : EDITOR;
    if (call.isUnder("projects/*")) {
      caller.require(role, call.subject());
      if (call.isUnder("projects/*/editor") && !call.reads()) {
        previewing(call);
      }
    } else if (call.isUnder("flows/*")) {
      require(role, "flow", call.subject(), catalog.projectOfFlow(call.subject()));
    } else if (call.isUnder("datasets/*")) {
      require(role, "dataset", call.subject(), catalog.projectOfDataset(call.subject()));
    } else {
      caller.require(call.isUnder("topics") && call.reads() ? VIEWER : ADMIN);
    }
  }

  private void require(Role role, String kind, String name, @Nullable String project) {
    if (project != null) {
      caller.require(role, project);
    } else if (!caller.is(role)) {
      caller.requireAnywhere(role);
      throw DeclinedException.unknown(kind, name, List.of());
    }
  }

  private void publishing(ApiCall call) {
    String project = catalog.projectOfFlow(call.subject());
    if (project == null) {
      caller.requireAnywhere(EDITOR);
    } else {
      caller.require(EDITOR, project);
    }
    reading(call, text -> publishing(Flow.parse(text)));
  }

  private void publishing(Flow flow) {
    caller.require(EDITOR, flow.project());
    authorizer().toRun(flow, flow.project());
  }

  private void rollingBack(ApiCall call) {
    byPath(call);
    List<StoredVersion> versions = catalog.versions(call.subject());
    String asked = call.query("version");
    if (asked != null && !asked.matches("\\d{1,9}")) {
      throw DeclinedException.refused(call.subject(), "a version is a number, such as 1");
    }
    int number = asked == null ? versions.size() - 1 : Integer.parseInt(asked);
    StoredVersion old = catalog.version(call.subject(), number);
    if (old != null) {
      publishing(ProjectBlocks.frozen(old));
    }
  }

  private void loading(ApiCall call) {
    String project = catalog.projectOfDataset(call.subject());
    caller.require(
        EDITOR,
        project != null
            ? project
            : Objects.requireNonNullElse(call.query("project"), Flow.DEFAULT_PROJECT));
  }

  private void previewing(ApiCall call) {
    if (caller.is(VIEWER)) {
      return;
    }
    JsonNode body = call.json();
    for (JsonNode view : List.of(body, body.path("view"))) {
      Flow flow;
      try {
        flow = DraftText.flowOf(view.path("flow").asText());
      } catch (Refusal unreadable) {
        // The editor reads it the same way, and has a better answer.
        continue;
      }
      authorizer().toPreview(flow, call.subject());
      if (!view.path("sample").asText().matches("first|random|newest|all")) {
        authorizer().toSee(catalog.projectOfFlow(flow.name()));
      }
    }
  }

  /** A text that cannot be read cannot be judged, so it goes no further. */
  private static void reading(ApiCall call, Consumer<String> judge) {
    String text = "";
    try {
      text = call.text();
      judge.accept(text);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(call.name(), text, refusal);
    }
  }

  private ResourceAuthorizer authorizer() {
    return new ResourceAuthorizer(caller, catalog);
  }
}
