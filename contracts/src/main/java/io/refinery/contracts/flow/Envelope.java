package io.refinery.contracts.flow;

/** What a source's records wrap their rows in. */
public enum Envelope {
  DEBEZIUM,
  CONNECT,
  CLOUDEVENTS
}
