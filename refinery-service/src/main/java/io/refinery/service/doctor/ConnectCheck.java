package io.refinery.service.doctor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.connectors.ServerAddress;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.report.Diagnosis;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Whether a Kafka Connect cluster can run the sinks of flows. */
final class ConnectCheck {
  private static final String CHECK = "connect";
  private static final String FIX = "check --connect or REFINERY_CONNECT_URL";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ServerAddress address;

  private ConnectCheck(String url) {
    try {
      address = ServerAddress.parse(url, "Kafka Connect's address", 8083);
    } catch (IllegalArgumentException unfit) {
      throw new CheckFailure(CHECK, String.valueOf(unfit.getMessage()), FIX);
    }
  }

  static Diagnosis loginOf(@Nullable String url) {
    return of(url, null).get(0);
  }

  /** The first is about the login. The id is that of the service's Kafka cluster, if known. */
  static List<Diagnosis> of(@Nullable String url, @Nullable String clusterId) {
    if (url == null) {
      return List.of(
          Diagnosis.skipped(CHECK, "none is named by --connect or REFINERY_CONNECT_URL"));
    }
    try {
      ConnectCheck worker = new ConnectCheck(url);
      JsonNode plugins = worker.get("connector-plugins");
      return List.of(worker.cluster(clusterId), plugin(plugins.findValuesAsText("class")));
    } catch (CheckFailure failure) {
      return List.of(failure.diagnosis());
    }
  }

  private Diagnosis cluster(@Nullable String wanted) {
    String found = wanted == null ? "" : get("").path("kafka_cluster_id").asText("");
    return found.isEmpty() || found.equals(wanted)
        ? Diagnosis.ok(CHECK, address + " answers")
        : Diagnosis.problem(
            CHECK,
            "Kafka Connect at %s works on the Kafka cluster %s, and Refinery on %s"
                .formatted(address, found, wanted),
            "name workers whose bootstrap.servers are Refinery's");
  }

  private static Diagnosis plugin(List<String> installed) {
    return installed.containsAll(List.of(Sinks.TABLE_CONNECTOR, Sinks.FILE_CONNECTOR))
        ? Diagnosis.ok("sinks plugin", "it is installed")
        : Diagnosis.problem(
            "sinks plugin",
            "the worker lacks Refinery's plugin, so table and file targets will fail",
            "add sinks/target/refinery-sinks-plugin to each worker's plugin.path, and restart them");
  }

  private JsonNode get(String path) {
    String foreign = "does not answer as a worker does";
    try {
      HttpResponse<String> reply =
          http.send(
              address.request(path).timeout(KafkaSession.PATIENCE).build(),
              HttpResponse.BodyHandlers.ofString());
      int status = reply.statusCode();
      if (status == 401 || status == 403) {
        throw failure(
            "denies access (HTTP " + status + ")",
            "check the user and password in its URL, as in https://user:password@host");
      } else if (status != 200) {
        throw failure(foreign + " (HTTP " + status + ")", FIX);
      }
      return new ObjectMapper().readTree(reply.body());
    } catch (JsonProcessingException e) {
      throw failure(foreign, FIX);
    } catch (SSLException e) {
      throw failure("fails the TLS handshake (" + e.getMessage() + ")", RegistryCheck.TRUST);
    } catch (HttpTimeoutException | InterruptedException e) {
      throw failure("does not answer in time", FIX);
    } catch (IOException e) {
      throw failure("cannot be reached", FIX);
    }
  }

  private CheckFailure failure(String what, String fix) {
    return new CheckFailure(CHECK, "Kafka Connect at " + address + " " + what, fix);
  }
}
