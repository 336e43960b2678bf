package io.refinery.service;

import java.util.Map;

/**
 * How to reach the cluster.
 *
 * @param clientSettings what every Kafka client starts from, {@code bootstrap.servers} included
 */
public record KafkaAccess(Map<String, Object> clientSettings) {}
