package io.refinery.service.doctor;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.MetadataRecoveryStrategy;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.NetworkClientUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.Selectable;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.common.utils.Time;

/**
 * One connection to one broker, on the network layer of Kafka's clients. Those retry until nothing
 * is left of a cause but a timeout, and do not tell what is allowed on a topic that is not there.
 */
final class BrokerConnection implements AutoCloseable {
  /** A TLS alert, read as a length, would have the client allocate 336 MiB. */
  private static final int LARGEST_REPLY = 16 << 20;

  private static final String NAME = "refinery-doctor";

  private final Node node;
  private final ApiVersions versions = new ApiVersions();
  private final NetworkClient client;
  private final int millis;

  /** Reads key stores and fetches any token, but does not connect yet. */
  BrokerConnection(Map<String, Object> settings, Node node, Duration patience) {
    this.node = node;
    millis = (int) patience.toMillis();
    LogContext log = new LogContext();
    Selector selector =
        new Selector(
            LARGEST_REPLY,
            Selector.NO_IDLE_TIMEOUT_MS,
            new Metrics(),
            Time.SYSTEM,
            NAME,
            Map.of(),
            false,
            ClientUtils.createChannelBuilder(new AdminClientConfig(settings), Time.SYSTEM, log),
            log);
    int usual = Selectable.USE_DEFAULT_BUFFER_SIZE;
    client =
        new NetworkClient(
            selector,
            new ManualMetadataUpdater(),
            NAME,
            1,
            millis,
            millis,
            usual,
            usual,
            millis,
            millis,
            millis,
            Time.SYSTEM,
            true,
            versions,
            log,
            MetadataRecoveryStrategy.NONE);
  }

  /** Throws Kafka's own exception if TLS or the login fails. */
  void connect() throws IOException {
    if (!NetworkClientUtils.awaitReady(client, node, Time.SYSTEM, millis)) {
      throw new SocketTimeoutException();
    }
  }

  AbstractResponse send(AbstractRequest.Builder<?> request) throws IOException {
    connect();
    return NetworkClientUtils.sendAndReceive(
            client,
            client.newClientRequest(node.idString(), request, Time.SYSTEM.milliseconds(), true),
            Time.SYSTEM)
        .responseBody();
  }

  /** The brokers, and what this login may do with some topics, whether they exist or not. */
  MetadataResponse metadata(List<String> topics) throws IOException {
    connect();
    int withOperations = 8;
    MetadataRequestData request =
        new MetadataRequestData()
            .setTopics(MetadataRequest.convertToMetadataRequestTopic(topics))
            .setAllowAutoTopicCreation(false)
            .setIncludeTopicAuthorizedOperations(version(ApiKeys.METADATA) >= withOperations);
    return (MetadataResponse) send(new MetadataRequest.Builder(request));
  }

  short version(ApiKeys request) {
    return versions.get(node.idString()).latestUsableVersion(request);
  }

  @Override
  public void close() {
    client.close();
  }
}
