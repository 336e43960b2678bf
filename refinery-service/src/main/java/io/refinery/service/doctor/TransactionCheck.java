package io.refinery.service.doctor;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.Diagnosis;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.requests.FindCoordinatorResponse;
import org.apache.kafka.common.requests.InitProducerIdRequest;
import org.apache.kafka.common.requests.InitProducerIdResponse;

/**
 * Whether a coordinator would let the login begin transactions. A transactional id cannot be
 * deleted, so this asks for one with a timeout of 25 days: the coordinator checks the ACL, then
 * refuses the timeout, and stores nothing.
 */
final class TransactionCheck {
  static final String CHECK = "transactions";

  private static final String IDS = "transactional ids that start with " + Topics.PREFIX;

  private TransactionCheck() {}

  static Diagnosis of(KafkaSession kafka, String id) throws IOException {
    Instant deadline = Instant.now().plus(KafkaSession.PATIENCE);
    Errors answer = ask(kafka, id);
    // The first to ask has the brokers create their log of transactions.
    while (answer.exception() instanceof RetriableException && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
      answer = ask(kafka, id);
    }
    if (answer == Errors.INVALID_TRANSACTION_TIMEOUT || answer == Errors.NONE) {
      return Diagnosis.ok(CHECK, "a coordinator answers, and allows " + IDS);
    } else if (answer == Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED) {
      return Diagnosis.problem(
          CHECK, "the login lacks an ACL on " + IDS, "grant it Write on " + IDS);
    } else if (answer.exception() instanceof RetriableException) {
      return Diagnosis.problem(
          CHECK,
          "no broker coordinates transactions (" + answer + ")",
          "with fewer than three brokers, lower their transaction.state.log.replication.factor and transaction.state.log.min.isr");
    }
    return Diagnosis.problem(
        CHECK,
        "the cluster offers no transactions (" + answer + "), and no flow runs without them",
        "turn them on, or choose a plan of the platform that has them");
  }

  private static Errors ask(KafkaSession kafka, String id) throws IOException {
    var find =
        new FindCoordinatorRequestData()
            .setKeyType(FindCoordinatorRequest.CoordinatorType.TRANSACTION.id())
            .setCoordinatorKeys(List.of(id));
    var begin =
        new InitProducerIdRequestData()
            .setTransactionalId(id)
            .setTransactionTimeoutMs(Integer.MAX_VALUE);
    try {
      var found =
          ((FindCoordinatorResponse) kafka.broker().send(new FindCoordinatorRequest.Builder(find)))
              .coordinators()
              .get(0);
      if (found.errorCode() != Errors.NONE.code()) {
        return Errors.forCode(found.errorCode());
      }
      Node node = new Node(found.nodeId(), found.host(), found.port());
      try (BrokerConnection coordinator =
          new BrokerConnection(kafka.access().clientSettings(), node, KafkaSession.PATIENCE)) {
        return ((InitProducerIdResponse) coordinator.send(new InitProducerIdRequest.Builder(begin)))
            .error();
      }
    } catch (UnsupportedVersionException lacking) {
      return Errors.UNSUPPORTED_VERSION;
    }
  }
}
