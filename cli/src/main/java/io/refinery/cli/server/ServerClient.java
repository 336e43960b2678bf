package io.refinery.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.ApiError;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.VersionReport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls a server's REST API. Whatever goes wrong is thrown as a {@link CommandFailure}. */
public final class ServerClient {
  static final ObjectMapper JSON =
      new ObjectMapper()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final Duration ANSWER = Duration.ofMinutes(1);
  private static final Duration UPLOAD = Duration.ofHours(1);

  private final URI server;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(5))
          .build();

  public ServerClient(URI server) {
    this.server = server;
  }

  /** Publishes a flow's text. A refusal points into it, calling it by the file's name. */
  public Verdict publish(String name, String text, String fileName) {
    return publish(name, text, fileName, null, false);
  }

  Verdict publish(
      String name, String text, String fileName, @Nullable String reprocessFrom, boolean force) {
    String query =
        "?force="
            + force
            + (reprocessFrom == null ? "" : "&reprocess_from=" + encode(reprocessFrom));
    HttpRequest.Builder request =
        request(flow(name) + query, "PUT", BodyPublishers.ofString(text))
            .header("Content-Type", "application/yaml");
    return read(send(request, found -> Finding.render(found, fileName, text)), Verdict.class);
  }

  DiffReport diff(String name, String text, String fileName, int records) {
    HttpRequest.Builder request =
        request(flow(name) + "/diff?records=" + records, "POST", BodyPublishers.ofString(text))
            .header("Content-Type", "application/yaml")
            .timeout(UPLOAD);
    return read(send(request, found -> Finding.render(found, fileName, text)), DiffReport.class);
  }

  /** The steps that would lose their state if this text were published. */
  List<Finding> resets(String name, String text, String fileName) {
    HttpRequest.Builder request =
        request(flow(name) + "/resets", "POST", BodyPublishers.ofString(text))
            .header("Content-Type", "application/yaml");
    return List.of(
        read(send(request, found -> Finding.render(found, fileName, text)), Finding[].class));
  }

  public List<FlowStatus> statuses() {
    return statuses(null);
  }

  /** Those of one project, or of all. */
  List<FlowStatus> statuses(@Nullable String project) {
    return List.of(call("GET", "flows" + within(project), FlowStatus[].class));
  }

  public FlowStatus status(String name) {
    return call("GET", flow(name) + "/status", FlowStatus.class);
  }

  public List<VersionReport> history(String name) {
    return List.of(call("GET", flow(name) + "/versions", VersionReport[].class));
  }

  public Verdict rollback(String name, @Nullable Integer version) {
    String query = version == null ? "" : "?version=" + version;
    return call("POST", flow(name) + "/rollback" + query, Verdict.class);
  }

  public Verdict setPaused(String name, boolean paused) {
    return call("POST", flow(name) + (paused ? "/pause" : "/resume"), Verdict.class);
  }

  public Verdict rename(String name, String to) {
    return call("POST", flow(name) + "/rename?to=" + checked(to), Verdict.class);
  }

  public Verdict delete(String name, boolean force) {
    return call("DELETE", flow(name) + "?force=" + force, Verdict.class);
  }

  /** Hands over the rejects that a query chooses as they arrive, each as a line of JSON. */
  public void rejects(String name, String query, Consumer<String> line) {
    lines(aboutRejects(name, "GET", "?" + query, BodyPublishers.noBody()), line);
  }

  void lines(String path, Consumer<String> line) {
    lines(request(path, "GET", BodyPublishers.noBody()), line);
  }

  private void lines(HttpRequest.Builder request, Consumer<String> line) {
    InputStream body = send(request, null);
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8))) {
      for (String next = lines.readLine(); next != null; next = lines.readLine()) {
        line.accept(next);
      }
    } catch (IOException e) {
      throw lost();
    }
  }

  /** Asks for something that goes through a flow's rejects, and so may take long. */
  <T> T triage(String name, String method, String path, BodyPublisher body, Class<T> answer) {
    return read(send(aboutRejects(name, method, path, body), null), answer);
  }

  private HttpRequest.Builder aboutRejects(
      String name, String method, String path, BodyPublisher body) {
    return request(flow(name) + "/rejects" + path, method, body).timeout(UPLOAD);
  }

  /**
   * Replaces a dataset with a file's rows.
   *
   * @param options a source's options as YAML or JSON, such as <code>{}</code>
   */
  public Verdict loadDataset(String name, Path file, String options) {
    return loadDataset(name, null, file, options, "force=false");
  }

  Verdict loadDataset(
      String name, @Nullable String project, Path file, String options, String query) {
    return upload(
        "PUT",
        dataset(name) + (project == null ? "?" : within(project) + "&") + query,
        file,
        options);
  }

  /** Replaces a dataset with the rows of a source, which is written as in a flow. */
  Verdict loadDatasetFrom(String name, @Nullable String project, String source, String query) {
    String path =
        dataset(name) + "/source" + (project == null ? "?" : within(project) + "&") + query;
    return read(
        send(
            request(path, "PUT", BodyPublishers.ofString(source))
                .header("Content-Type", "application/yaml")
                .timeout(UPLOAD),
            null),
        Verdict.class);
  }

  List<DatasetVersion> datasetHistory(String name) {
    return List.of(call("GET", dataset(name) + "/versions", DatasetVersion[].class));
  }

  Verdict rollBackDataset(String name, @Nullable Integer version, boolean force) {
    return call(
        "POST",
        dataset(name) + "/rollback?force=" + force + (version == null ? "" : "&version=" + version),
        Verdict.class);
  }

  public Verdict addToDataset(String name, Path file, String options) {
    return upload("POST", dataset(name) + "/rows", file, options);
  }

  public List<DatasetReport> datasets() {
    return datasets(null);
  }

  List<DatasetReport> datasets(@Nullable String project) {
    return List.of(call("GET", "datasets" + within(project), DatasetReport[].class));
  }

  public DatasetReport showDataset(String name) {
    return call("GET", dataset(name), DatasetReport.class);
  }

  public Verdict deleteDataset(String name, boolean force) {
    return call("DELETE", dataset(name) + "?force=" + force, Verdict.class);
  }

  /** Sends a definition. A refusal is shown as the server words it. */
  Verdict put(String path, String text) {
    return put(path, text, null);
  }

  Verdict put(String path, String text, @Nullable Function<List<Finding>, String> rendering) {
    HttpRequest.Builder request =
        request(path, "PUT", BodyPublishers.ofString(text))
            .header("Content-Type", "application/yaml");
    return read(send(request, rendering), Verdict.class);
  }

  InputStream download(String path) {
    return send(request(path, "GET", BodyPublishers.noBody()).timeout(UPLOAD), null);
  }

  <T> T sendZip(String path, Path zip, Class<T> answer) {
    return sendFile("POST", path, zip, "application/zip", answer);
  }

  private static String within(@Nullable String project) {
    return project == null ? "" : "?project=" + checked(project);
  }

  private Verdict upload(String method, String path, Path file, String options) {
    String query =
        "file=" + encode(String.valueOf(file.getFileName())) + "&options=" + encode(options);
    return sendFile(
        method,
        path + (path.contains("?") ? "&" : "?") + query,
        file,
        "application/octet-stream",
        Verdict.class);
  }

  private <T> T sendFile(String method, String path, Path file, String type, Class<T> answer) {
    try (InputStream content = Files.newInputStream(file)) {
      if (Files.isDirectory(file)) {
        throw CommandFailure.refused(file + " is a folder; name a file in it");
      } else if (Files.size(file) > Limits.UPLOAD_BYTES) {
        throw CommandFailure.refused(file + ": " + Limits.UPLOAD_TOO_LARGE);
      }
      HttpRequest.Builder request =
          request(path, method, BodyPublishers.ofInputStream(() -> content))
              .header("Content-Type", type)
              .timeout(UPLOAD);
      return read(send(request, null), answer);
    } catch (IOException e) {
      throw CommandFailure.refused(file + " cannot be read: " + DataFailure.explain(e));
    }
  }

  private static String flow(String name) {
    return "flows/" + checked(name);
  }

  private static String dataset(String name) {
    return "datasets/" + checked(name);
  }

  static String checked(String name) {
    if (!Names.isValid(name)) {
      throw CommandFailure.refused(
          Terminal.line("\"" + name + "\" cannot be used as a name; " + Names.RULE));
    }
    return name;
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  <T> T call(String method, String path, Class<T> answer) {
    return read(send(request(path, method, BodyPublishers.noBody()), null), answer);
  }

  private HttpRequest.Builder request(String path, String method, BodyPublisher body) {
    URI uri = URI.create(server.toString().replaceFirst("/+$", "") + "/api/" + path);
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).method(method, body).timeout(ANSWER);
    String token = Token.in(System.getenv());
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private InputStream send(
      HttpRequest.Builder request, @Nullable Function<List<Finding>, String> rendering) {
    HttpResponse<InputStream> response = exchange(request.build());
    int status = response.statusCode();
    if (status == 200) {
      return response.body();
    }
    ApiError error = read(response.body(), ApiError.class);
    if (error.message() == null || error.problems() == null) {
      throw stranger();
    } else if (status == 401 && Token.in(System.getenv()) == null) {
      throw CommandFailure.refused(
          "the server at %s needs a token; set %s, or name a file in %s"
              .formatted(server, Token.VARIABLE, Token.FILE));
    }
    String message =
        Terminal.lines(
            rendering == null || error.problems().isEmpty()
                ? error.message()
                : rendering.apply(error.problems()));
    throw status < 500 ? CommandFailure.refused(message) : CommandFailure.failed(message);
  }

  private HttpResponse<InputStream> exchange(HttpRequest request) {
    try {
      return http.send(request, BodyHandlers.ofInputStream());
    } catch (ConnectException | HttpConnectTimeoutException e) {
      throw CommandFailure.failed(
          "no server answers at " + server + "; start one with refinery up, or give --server");
    } catch (HttpTimeoutException e) {
      throw CommandFailure.failed("the server at " + server + " did not answer in time");
    } catch (IOException e) {
      throw lost();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw lost();
    }
  }

  private <T> T read(InputStream body, Class<T> type) {
    try (body) {
      return JSON.readValue(body, type);
    } catch (JsonProcessingException e) {
      throw stranger();
    } catch (IOException e) {
      throw lost();
    }
  }

  private CommandFailure stranger() {
    return CommandFailure.failed("what answers at " + server + " is not Refinery; check --server");
  }

  private CommandFailure lost() {
    return CommandFailure.failed("the connection to " + server + " broke before the answer ended");
  }
}
