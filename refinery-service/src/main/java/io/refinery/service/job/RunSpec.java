package io.refinery.service.job;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.connectors.connection.Connection;
import io.refinery.connectors.connection.ConnectionReference;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.service.dataset.DatasetCopy;
import io.refinery.service.dataset.TopicCopy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the process of a run is told, as one line of JSON on its standard input. It holds no secret.
 *
 * @param text the job
 * @param blocks the texts of the blocks that it uses
 * @param folder where it leaves its rejects and the rows for datasets
 */
record RunSpec(
    String name,
    String text,
    List<String> blocks,
    String folder,
    ConnectionReference workspace,
    List<ConnectionReference> connections,
    Map<String, DatasetCopy> datasets,
    @Nullable TopicCopy topic) {

  static final ObjectMapper JSON = new ObjectMapper();

  /** The second and last line: the targets may now be made visible. */
  static final String COMMIT = "commit";

  Path profile() {
    return Path.of(folder, "profile.json.gz");
  }

  Path rejects() {
    return Path.of(folder, "rejects.jsonl");
  }

  /** The connections of the order, and no others. */
  Connections connect(Map<String, String> variables) {
    return new Connections() {
      @Override
      public @Nullable Connection find(String wanted) {
        return connections.stream()
            .filter(reference -> reference.name().equals(wanted))
            .findFirst()
            .map(reference -> reference.resolve(variables))
            .orElse(null);
      }

      @Override
      public String fixForMissing(String wanted) {
        return "add it to the job's project; see: refinery connection";
      }

      @Override
      public FileConnection workspace() {
        return (FileConnection) RunSpec.this.workspace().resolve(variables);
      }
    };
  }
}
