package io.refinery.system.chart;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;

/**
 * Runs a rendered pod as a kubelet would: the same command, variables, user and volumes, on a
 * read-only root that has the programs where the Dockerfile links them.
 */
final class Pod {
  static final String ADDRESS = "127.0.0.1";
  private static final String JAVA_HOME = System.getProperty("java.home");
  private static final Pattern LINK = Pattern.compile("ln -s release/(\\S+) (\\S+)");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\((\\w+)\\)");

  final String name;
  final String url;
  final Path log;
  private final JsonNode spec;
  private final JsonNode container;
  private final Path folder;
  private final Map<String, String> secrets;
  private Running running;

  Pod(JsonNode owner, Path folder, Map<String, String> secrets) {
    this.folder = folder;
    this.secrets = secrets;
    name = owner.at("/metadata/name").asText() + "-0";
    spec = owner.at("/spec/template/spec");
    container = spec.at("/containers/0");
    url = "http://" + ADDRESS + ":" + container.at("/ports/0/containerPort");
    log = folder.resolve(name + ".log");
  }

  String probe(String kind) {
    return url + container.at("/" + kind + "Probe/httpGet/path").asText();
  }

  void start() throws IOException {
    List<String> command = new ArrayList<>(List.of("env", "-i"));
    variables().forEach((variable, value) -> command.add(variable + "=" + value));
    command.add("bwrap");
    // Bubblewrap makes the folders above a mount for its own user alone.
    for (String parent :
        List.of("/opt", "/opt/refinery", "/var", "/var/lib", "/var/lib/refinery")) {
      Collections.addAll(command, "--dir", parent);
    }
    for (String system : List.of("/usr", "/etc", "/bin", "/lib", "/lib64", "/sys", JAVA_HOME)) {
      Collections.addAll(command, "--ro-bind-try", system, system);
    }
    LINK.matcher(Files.readString(Built.ROOT.resolve("Dockerfile")))
        .results()
        .forEach(
            link ->
                Collections.addAll(
                    command,
                    "--ro-bind",
                    Built.ROOT + "/" + link.group(1),
                    "/opt/refinery/" + link.group(2)));
    Collections.addAll(
        command, "--proc", "/proc", "--dev", "/dev", "--ro-bind", folder + "/hosts", "/etc/hosts");
    for (JsonNode mount : container.path("volumeMounts")) {
      Collections.addAll(
          command,
          "--bind",
          volume(mount.path("name")).toString(),
          mount.path("mountPath").asText());
    }
    Collections.addAll(
        command, "--remount-ro", "/", "--chdir", container.path("workingDir").asText());
    Collections.addAll(
        command,
        "setpriv",
        "--reuid=" + spec.at("/securityContext/runAsUser"),
        "--regid=" + spec.at("/securityContext/runAsGroup"),
        "--clear-groups",
        "--no-new-privs");
    container.path("command").forEach(word -> command.add(word.asText()));
    running = Running.start(folder, command, log, log);
  }

  boolean isAlive() {
    return running.process().isAlive();
  }

  /** That of the container's command. */
  long pid() {
    return running.process().children().findAny().orElseThrow().pid();
  }

  void stop() {
    running.process().children().forEach(ProcessHandle::destroy);
    running.status();
  }

  private Map<String, String> variables() {
    Map<String, String> fields = Map.of("metadata.name", name, "status.podIP", ADDRESS);
    Map<String, String> known =
        new LinkedHashMap<>(Map.of("PATH", JAVA_HOME + "/bin:/usr/bin:/bin"));
    for (JsonNode variable : container.path("env")) {
      JsonNode from = variable.path("valueFrom");
      String value;
      if (from.has("secretKeyRef")) {
        value = secrets.get(from.at("/secretKeyRef/key").asText());
      } else if (from.has("fieldRef")) {
        value = fields.get(from.at("/fieldRef/fieldPath").asText());
      } else {
        value =
            VARIABLE
                .matcher(variable.path("value").asText())
                .replaceAll(used -> Matcher.quoteReplacement(known.get(used.group(1))));
      }
      known.put(variable.path("name").asText(), value);
    }
    return known;
  }

  private Path volume(JsonNode volumeName) throws IOException {
    Path path = folder.resolve(volumeName.asText() + "-" + name);
    for (JsonNode volume : spec.path("volumes")) {
      if (volume.path("name").equals(volumeName) && volume.has("emptyDir")) {
        Utils.delete(path.toFile());
      } else if (volume.path("name").equals(volumeName) && volume.has("persistentVolumeClaim")) {
        path = folder.resolve(volume.at("/persistentVolumeClaim/claimName").asText());
      }
    }
    Files.createDirectories(path);
    Files.setAttribute(path, "unix:gid", spec.at("/securityContext/fsGroup").asInt());
    return Files.setAttribute(path, "unix:mode", Integer.parseInt("2775", 8));
  }
}
