package io.refinery.service.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.local.broker.LocalBroker;
import io.refinery.testing.Cluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A guarded service with two projects, shop and hr, as people with different roles meet it. */
class AccessIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FILE =
      """
      tokens:
        - {name: outsider, token: token-of-the-outsider, roles: [hr:admin]}
        - {name: viewer, token: token-of-the-viewer, roles: [shop:viewer]}
        - {name: editor, token: token-of-the-editor, roles: [shop:editor]}
        - {name: owner, token: token-of-the-owner, roles: [shop:admin]}
      groups:
        sales: [shop:editor]
      """;

  /** From the least rights in shop to the most. */
  private static final List<String> LADDER =
      List.of("outsider", "viewer", "editor", "owner", "admin");

  @TempDir private static Path folder;
  private static LocalBroker broker;
  private static TestProvider provider;
  private static Service service;
  private static HttpResponse<String> beforeTheProvider;

  @BeforeAll
  static void start() throws Exception {
    provider = new TestProvider();
    provider.away = true;
    broker = LocalBroker.start(folder.resolve("broker"), 0);
    service =
        Service.start(
                broker.bootstrap(),
                folder.resolve("service"),
                "-Drefinery.access.file=" + Files.writeString(folder.resolve("access.yaml"), FILE),
                // Loopback, in a spelling for which an unguarded service would refuse to start.
                "-Dquarkus.http.host=127.1",
                "-Drefinery.access.token=token-of-the-admin",
                "-Drefinery.access.metrics-token=token-of-the-scraper",
                "-Drefinery.access.oidc.issuer=" + provider.url(),
                "-Drefinery.access.oidc.client-secret=" + TestProvider.SECRET,
                "-Drefinery.access.oidc.audience=the-api",
                "-Drefinery.access.oidc.client-id=refinery")
            .awaitReady();
    beforeTheProvider = bearing(provider.token(Map.of()), "/api/flows");
    provider.away = false;
    for (String project : List.of("shop", "hr")) {
      succeed("admin", "PUT /api/flows/" + project, flow(project, project, "{topic: in}", ""));
      succeed(
          "admin",
          "PUT /api/datasets/%s?file=a.csv&project=%s".formatted(project, project),
          "id,pay\n1,2\n");
    }
  }

  @AfterAll
  static void stopAndFindNoToken() throws Exception {
    service.close();
    new Cluster(broker.bootstrap())
        .readCommitted(
            "refinery.audit", entry -> assertThat(entry.value()).doesNotContain("token-of"));
    provider.close();
    broker.close();
    assertThat(service.log()).content().doesNotContain("token-of", "eyJ");
  }

  @Test
  void everyOperationTakesItsRoleAndNoLess() throws Exception {
    JsonNode paths =
        JSON.readTree(succeed("viewer", "GET /q/openapi?format=json", "")).path("paths");
    Map<String, String> expected = new TreeMap<>();
    Map<String, String> found = new TreeMap<>();
    for (var path : paths.properties()) {
      for (var method : path.getValue().properties()) {
        String operation = method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
        if (!operation.contains("/api/session")) {
          expected.put(operation, leastFor(operation));
          found.put(operation, leastAdmitted(operation));
        }
      }
    }
    assertThat(found).hasSizeGreaterThan(80).containsExactlyInAnyOrderEntriesOf(expected);
  }

  /** The table in docs/operations/access.md. */
  private static String leastFor(String operation) {
    if (operation.matches("GET /api/(flows|datasets|projects|audit)|POST /api/standardize")) {
      return "outsider";
    } else if (!operation.matches("\\w+ /api/(projects|flows|datasets)/\\{.*")
        || operation.matches("PUT .*/connections/\\{name}")) {
      return "admin";
    } else if (operation.matches("(PUT|DELETE) /api/projects/\\{name}|DELETE .*/connections/.*")) {
      return "owner";
    }
    return operation.startsWith("GET") ? "viewer" : "editor";
  }

  private static String leastAdmitted(String operation) throws Exception {
    String thing =
        operation.startsWith("DELETE") && !operation.contains("projects") ? "doomed" : "shop";
    String call =
        operation
            .replaceFirst("\\{\\w+}", thing)
            .replace("{number}", "1")
            .replaceAll("\\{\\w+}", "x");
    if (thing.equals("doomed")) {
      succeed("admin", "PUT /api/flows/doomed", flow("doomed", "shop", "{topic: in}", ""));
      succeed("admin", "PUT /api/datasets/doomed?file=a.csv&project=shop", "id\n1\n");
    }
    String[] words = call.split(" ", -1);
    assertThat(service.call(words[0], words[1], "").statusCode()).as(call).isEqualTo(401);
    for (String user : LADDER) {
      // A body that no operation accepts, so that the walk changes little.
      int status = as(user, call, operation.startsWith("GET") ? "" : "{\"\"").statusCode();
      assertThat(status).as(call).isNotIn(401, 405, 406, 415);
      if (status != 403) {
        return user;
      }
    }
    return "nobody";
  }

  @Test
  void listsHoldOnlyWhatTheCallerMaySee() throws Exception {
    for (String list : List.of("flows", "datasets", "projects")) {
      assertThat(succeed("viewer", "GET /api/" + list, ""))
          .contains("\"shop\"")
          .doesNotContain("\"hr\"");
      assertThat(succeed("admin", "GET /api/" + list, "")).contains("\"shop\"", "\"hr\"");
    }
    assertThat(as("viewer", "GET /api/flows?project=hr", "").statusCode()).isEqualTo(403);
    assertThat(succeed("owner", "GET /api/audit", ""))
        .contains("\"shop\"")
        .doesNotContain("\"hr\"");
    assertThat(as("editor", "GET /api/audit", "").statusCode()).isEqualTo(403);
  }

  @Test
  void whatAFlowHidesIsClosedToViewersOnEveryPath() throws Exception {
    String source = "{topic: people}";
    succeed("editor", "PUT /api/flows/safe", flow("safe", "shop", source, ""));
    succeed("editor", "PUT /api/flows/sibling", flow("sibling", "shop", source, ""));
    succeed("viewer", "GET /api/flows/safe/rejects", "");
    succeed("editor", "PUT /api/flows/safe", flow("safe", "shop", source, "{op: mask, column: a}"));

    for (String path :
        List.of(
            "safe/rejects",
            "safe/rejects/groups",
            "sibling/rejects",
            "safe/trace?key=a",
            "safe/trace/outputs",
            "sibling/trace?origin=people/0/0",
            "safe/profile?side=INPUT",
            "safe/profile/checks?side=input",
            "sibling/profile/drift?side=input",
            "safe/profile",
            "safe/profile?version=1",
            "safe/profile/drift?version=2")) {
      assertThat(as("viewer", "GET /api/flows/" + path, "").statusCode()).as(path).isEqualTo(403);
      assertThat(as("editor", "GET /api/flows/" + path, "").statusCode())
          .as(path)
          .isNotEqualTo(403);
    }
    assertThat(as("viewer", "GET /api/flows/safe/profile?version=2", "").statusCode())
        .isNotEqualTo(403);
    String spy = flow("spy", "hr", source, "");
    assertThat(as("outsider", "PUT /api/flows/spy", spy).body()).contains("the flow safe hides");
    assertThat(as("outsider", "POST /api/projects/hr/editor/preview", view(spy, "first")).body())
        .contains("the flow safe hides");
  }

  @Test
  void whatAJobHidesIsClosedToViewersOnEveryPath() throws Exception {
    String shop = "/api/projects/shop/";
    succeed("editor", "POST " + shop + "files?name=people.csv", "email\nkim@example.org\n");
    succeed(
        "editor",
        "PUT " + shop + "jobs/hide",
        "{name: hide, project: shop, flow: {name: hide, project: shop, source: {file: uploads/people.csv},"
            + " steps: [{op: convert, column: email, to: integer, on_error: fail}, {op: mask, column: email}],"
            + " targets: [{file: hidden.csv}]}}");
    succeed("editor", "POST " + shop + "jobs/hide/runs", "");

    String run = "GET " + shop + "jobs/hide/runs/1";
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> succeed("viewer", run, "").contains("failed"));
    assertThat(succeed("viewer", run, "")).doesNotContain("kim@");
    assertThat(succeed("editor", run + "/log", "")).contains("kim@");
    for (String call :
        List.of(
            run + "/log",
            run + "/rejects",
            run + "/profile",
            "GET " + shop + "files/content?path=uploads/people.csv",
            "GET " + shop + "files/content?path=./uploads//people.csv")) {
      assertThat(as("viewer", call, "").statusCode()).as(call).isEqualTo(403);
    }
    for (String files : List.of("uploads/", "'*/peo*.csv'")) {
      String body =
          "{\"view\":%s,\"window\":{\"show\":\"all\",\"rows\":9,\"columns\":9}}"
              .formatted(view("{name: peek, source: {file: " + files + "}}", "first"));
      assertThat(succeed("editor", "POST " + shop + "editor/preview", body)).contains("kim@");
    }
    assertThat(service.log()).content().doesNotContain("kim@");
  }

  @Test
  void aTextReachesNothingOfAnotherProject() throws Exception {
    String join = "{op: join, dataset: hr, keys: {id: id}}";
    List<String> texts =
        List.of(
            flow("mine", "shop", "{flow: hr}", ""),
            flow("mine", "shop", "{topic: hr-out}", ""),
            flow("mine", "shop", "{topic: refinery.rejects.hr}", ""),
            flow("mine", "shop", "{topic: in}", join),
            flow("mine", "shop", "{dataset: hr}", ""),
            flow(
                "mine",
                "shop",
                "{dataset: shop}",
                "{op: dplyr, code: 'left_join(hr, by = \"id\")'}"));
    for (String text : texts) {
      deniedForHr("PUT /api/flows/mine", text);
      deniedForHr("POST /api/flows/shop/diff", text);
      deniedForHr("PUT /api/projects/shop/jobs/mine", "name: mine\nflow:\n" + text.indent(2));
      deniedForHr("POST /api/projects/shop/editor/download", view(text, "first"));
      deniedForHr(
          "POST /api/projects/shop/editor/preview", "{\"view\":" + view(text, "first") + "}");
    }
    deniedForHr("PUT /api/flows/mine", flow("mine", "hr", "{topic: in}", ""));
    deniedForHr("PUT /api/flows/hr", flow("hr", "shop", "{topic: in}", ""));
    deniedForHr(
        "PUT /api/flows/mine",
        flow("mine", "shop", "{topic: in}", "").replace("mine-out", "hr-out"));
    deniedForHr(
        "POST /api/projects/shop/editor/download",
        view(flow("hr", "shop", "{topic: in}", ""), "rejected"));
    deniedForHr("PUT /api/datasets/copy/source?project=shop", "flow: hr");
    deniedForHr("PUT /api/datasets/hr?project=shop", "id\n1\n");
    deniedForHr("POST /api/standardize", "{\"dataset\":\"hr\"}");
    assertThat(
            as(
                    "editor",
                    "PUT /api/flows/mine",
                    flow("mine", "shop", "{topic: in}", join.replace("hr", "later")))
                .body())
        .contains("make it first");
    assertThat(
            as(
                    "editor",
                    "PUT /api/flows/mine",
                    flow("mine", "shop", "{topic: in}", "")
                        .replace("topic: mine-out", "connector: FileStreamSink"))
                .body())
        .contains("admin on the whole server");

    String own = flow("mine", "shop", "{flow: shop}", join.replace("hr", "shop"));
    succeed("editor", "PUT /api/flows/mine", own);
    assertThat(
            succeed(
                "editor",
                "POST /api/projects/shop/editor/values",
                "{\"view\":"
                    + view(flow("mine", "shop", "{dataset: shop}", ""), "first")
                    + ",\"column\":\"pay\"}"))
        .isEqualTo("{\"2\":1}");
  }

  @Test
  void neitherARollbackNorABlockLeadsIntoAnotherProject() throws Exception {
    succeed("admin", "PUT /api/flows/moved", flow("moved", "hr", "{topic: in}", ""));
    succeed("admin", "PUT /api/flows/moved", flow("moved", "shop", "{topic: in}", ""));
    deniedForHr("POST /api/flows/moved/rollback", "");
    succeed("admin", "DELETE /api/flows/moved", "");

    String block =
        "{name: enrich, description: Adds pay., technology: steps, code: [{op: join, dataset: %s, keys: {id: id}}]}";
    succeed("editor", "PUT /api/projects/shop/blocks/enrich", block.formatted("shop"));
    succeed(
        "editor",
        "PUT /api/projects/shop/jobs/nightly",
        "{name: nightly, flow: {name: nightly, source: {file: in.csv}, steps: [{op: enrich}], targets: [{file: out.csv}]}}");
    deniedForHr("PUT /api/projects/shop/blocks/enrich", block.formatted("hr"));
  }

  @Test
  void aFlowThatWasNeverAcceptedStaysWithItsProject() throws Exception {
    assertThat(
            as("editor", "PUT /api/flows/slip", flow("slip", "shop", "{topic: in}", "{op: trimm}"))
                .statusCode())
        .isEqualTo(422);
    assertThat(succeed("viewer", "GET /api/flows/slip/status", "")).contains("trimm");
    succeed("editor", "PUT /api/flows/slip", flow("slip", "shop", "{topic: in}", ""));
  }

  @Test
  void eachProjectHasItsOwnWorkspace() throws Exception {
    succeed("outsider", "POST /api/projects/hr/files?name=pay.csv", "pay\n1\n");
    assertThat(succeed("outsider", "GET /api/projects/hr/files/content?path=uploads/pay.csv", ""))
        .isEqualTo("pay\n1\n");
    for (String path : List.of("uploads/pay.csv", "../hr/uploads/pay.csv")) {
      assertThat(as("editor", "GET /api/projects/shop/files/content?path=" + path, "").statusCode())
          .isEqualTo(422);
    }
    assertThat(trail("pay.csv")).containsExactly("outsider|POST /api/projects/hr/files|hr|done");
  }

  @Test
  void theTrailSaysWhoDidWhatWhicheverWayItCame() throws Exception {
    succeed("editor", "PUT /api/flows/told", flow("told", "shop", "{topic: in}", ""));
    try (var producer = new Cluster(broker.bootstrap()).producer()) {
      producer
          .send(
              new ProducerRecord<>(
                  "refinery.flows", "told", flow("told", "shop", "{topic: other}", "")))
          .get();
    }
    succeed("owner", "POST /api/flows/told/rollback", "");
    assertThat(
            JSON.readTree(succeed("viewer", "GET /api/flows/told/versions", ""))
                .findValuesAsText("author"))
        .containsExactly("editor", "(control topic)", "owner");
    assertThat(as("viewer", "DELETE /api/flows/told", "").body())
        .contains("needs the role editor in the project shop, and viewer has shop:viewer");
    succeed("editor", "DELETE /api/flows/told", "");

    assertThat(trail("told"))
        .containsExactly(
            "editor|delete flow|shop|deleted",
            "viewer|DELETE /api/flows/told|shop|denied",
            "owner|roll back flow|shop|accepted",
            "(control topic)|publish flow|shop|accepted",
            "editor|publish flow|shop|accepted");
    assertThat(succeed("admin", "GET /api/audit?since=2999-01-01", "")).isEqualTo("[]");
    assertThat(JSON.readTree(succeed("admin", "GET /api/audit?limit=2", ""))).hasSize(2);
  }

  @Test
  void onlyHealthAndTheStudiosFilesNeedNoToken() throws Exception {
    assertThat(service.call("GET", "/q/health/live", "").statusCode()).isEqualTo(200);
    assertThat(service.call("GET", "/projects/shop", "").statusCode()).isNotIn(401, 403);
    for (String path :
        List.of("/q/metrics", "/q/openapi", "/later", "/projects/../api/flows", "/%61pi/flows")) {
      assertThat(service.call("GET", path, "").statusCode()).as(path).isEqualTo(401);
    }
    assertThat(succeed("scraper", "GET /q/metrics", "")).contains("refinery_control_active");
    assertThat(as("scraper", "GET /api/flows/shop/status", "").statusCode()).isEqualTo(403);
    assertThat(as("owner", "GET /q/metrics", "").statusCode()).isEqualTo(403);
    assertThat(
            service
                .call(
                    "GET",
                    "/api/flows",
                    "",
                    "Authorization",
                    "Bearer token-of-the-admin",
                    "Origin",
                    "http://localhost:1")
                .statusCode())
        .isEqualTo(403);
  }

  @Test
  void theProvidersTokenGivesTheRolesOfItsGroups() throws Exception {
    assertThat(bearing(provider.token(Map.of()), "/api/session").body())
        .contains("\"olga\"", "[\"shop:editor\",\"hr:viewer\"]");
    assertThat(bearing(provider.token(Map.of()), "/api/flows/hr/status").statusCode())
        .isEqualTo(200);
    assertThat(bearing(provider.token(Map.of("aud", "the-api")), "/api/flows").statusCode())
        .isEqualTo(200);
    assertThat(bearing(provider.token(Map.of("exp", 1_000)), "/api/flows").body())
        .contains("it has expired");
    try (TestProvider another = new TestProvider()) {
      String unsigned = "eyJhbGciOiJub25lIn0." + provider.token(Map.of()).split("\\.", -1)[1] + ".";
      for (String token :
          List.of(
              provider.token(Map.of("exp", 1_000)),
              provider.token(Map.of("aud", "another-app")),
              provider.token(Map.of("iss", another.url())),
              another.token(Map.of("iss", provider.url())),
              unsigned,
              "pass." + unsigned,
              "a.b",
              "a.b.c.d.e",
              "not.a.token")) {
        HttpResponse<String> answer = bearing(token, "/api/flows");
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(401);
        assertThat(answer.body()).doesNotContain(token);
      }
    }
  }

  @Test
  void aBrowserSignsInThroughTheProviderOnlyIfItSetOutToDoSo() throws Exception {
    HttpResponse<String> start = service.call("GET", "/api/session/provider", "");
    URI back = provider.approve(start.headers().firstValue("Location").orElseThrow());
    String callback = back.getPath() + "?" + back.getRawQuery();
    String verifier = cookie(start, "q_auth_http");

    for (String other :
        List.of("unrelated=1", verifier.replace("=", "=0"), verifier.replace("|", "|0"))) {
      assertThat(
              service.call("GET", callback, "", "Cookie", other).headers().allValues("Set-Cookie"))
          .noneMatch(cookie -> cookie.startsWith("refinery-token="))
          .anyMatch(cookie -> cookie.contains("start+again"));
    }
    assertThat(
            service
                .call("GET", callback.replace("granted", "forged"), "", "Cookie", verifier)
                .headers()
                .allValues("Set-Cookie"))
        .noneMatch(cookie -> cookie.startsWith("refinery-token="))
        .anyMatch(cookie -> cookie.contains("secret+and+redirect+URI"));
    HttpResponse<String> end = service.call("GET", callback, "", "Cookie", verifier);
    assertThat(end.headers().allValues("Set-Cookie"))
        .noneMatch(cookie -> cookie.startsWith("q_session"));
    assertThat(
            service.call("GET", "/api/session", "", "Cookie", cookie(end, "refinery-token")).body())
        .contains("\"olga\"", "shop:editor");
  }

  @Test
  void behindAProxyThatEndsTlsTheBrowserComesBackByHttps() throws Exception {
    HttpResponse<String> start =
        service.call("GET", "/api/session/provider", "", "X-Forwarded-Proto", "https");
    String page = start.headers().firstValue("Location").orElseThrow();
    assertThat(page).contains("scope=openid+profile+email&");
    assertThat(provider.approve(page).toString())
        .startsWith("https://127.0.0.1:" + service.port() + "/api/session/callback?");
    assertThat(start.headers().allValues("Set-Cookie"))
        .singleElement()
        .asString()
        .contains("Secure");
  }

  @Test
  void aProviderThatIsAwayStopsOnlyWhatNeedsIt() throws Exception {
    assertThat(beforeTheProvider.statusCode()).isEqualTo(503);
    assertThat(beforeTheProvider.body()).contains("the OIDC provider at " + provider.url());
    String token = provider.token(Map.of());
    assertThat(bearing(token, "/api/flows").statusCode()).isEqualTo(200);
    HttpResponse<String> start = service.call("GET", "/api/session/provider", "");
    URI back = provider.approve(start.headers().firstValue("Location").orElseThrow());
    provider.away = true;
    try {
      assertThat(bearing(token, "/api/flows").statusCode()).isEqualTo(200);
      succeed("viewer", "GET /api/flows", "");
      HttpResponse<String> end =
          service.call(
              "GET",
              back.getPath() + "?" + back.getRawQuery(),
              "",
              "Cookie",
              cookie(start, "q_auth_http"));
      assertThat(cookie(end, "refinery-sign-in-fault")).contains("does+not+answer");
    } finally {
      provider.away = false;
    }
  }

  @Test
  void aNewKeyOfTheProviderTakesThePlaceOfTheOld() throws Exception {
    String old = provider.token(Map.of());
    assertThat(bearing(old, "/api/flows").statusCode()).isEqualTo(200);
    provider.replaceKey();
    assertThat(bearing(provider.token(Map.of()), "/api/flows").statusCode()).isEqualTo(200);
    assertThat(bearing(old, "/api/flows").statusCode()).isEqualTo(401);
  }

  private static String cookie(HttpResponse<String> answer, String name) {
    String cookie =
        answer.headers().allValues("Set-Cookie").stream()
            .filter(each -> each.startsWith(name + "="))
            .findFirst()
            .orElseThrow();
    assertThat(cookie).containsIgnoringCase("HttpOnly").contains("SameSite");
    return cookie.substring(0, cookie.indexOf(';'));
  }

  private static List<String> trail(String name) throws Exception {
    return JSON.readTree(succeed("admin", "GET /api/audit?name=" + name, ""))
        .valueStream()
        .map(
            entry ->
                Stream.of("author", "action", "project", "outcome")
                    .map(key -> entry.path(key).asText())
                    .collect(Collectors.joining("|")))
        .toList();
  }

  private static String flow(String name, String project, String source, String step) {
    return "name: %s\nproject: %s\nsource: %s\nsteps: [%s]\ntargets: [{topic: %s-out}]\n"
        .formatted(name, project, source, step, name);
  }

  private static String view(String flow, String sample) throws IOException {
    return JSON.writeValueAsString(Map.of("flow", flow, "steps", 9, "sample", sample));
  }

  private static void deniedForHr(String call, String body) throws Exception {
    HttpResponse<String> answer = as("editor", call, body);
    assertThat(answer.body()).as(call + "\n" + body).contains("in the project hr, and editor has");
    assertThat(answer.statusCode()).isEqualTo(403);
  }

  private static String succeed(String user, String call, String body) throws Exception {
    HttpResponse<String> answer = as(user, call, body);
    assertThat(answer.statusCode()).as(call + ": " + answer.body()).isEqualTo(200);
    return answer.body();
  }

  private static HttpResponse<String> as(String user, String call, String body) throws Exception {
    String[] words = call.split(" ", -1);
    String type = call.matches(".*/(editor|drafts|standardize).*") ? "application/json" : "*/*";
    return service.call(
        words[0],
        words[1],
        body,
        "Authorization",
        "Bearer token-of-the-" + user,
        "Content-Type",
        type);
  }

  private static HttpResponse<String> bearing(String token, String path) throws Exception {
    return service.call("GET", path, "", "Authorization", "Bearer " + token);
  }
}
