package io.refinery.stream.kafka;

import io.refinery.service.process.Folders;
import io.refinery.service.process.InstanceId;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Where this instance keeps its stores, all of which Kafka can restore.
 *
 * @param instanceId its name in consumer groups, which lasts as long as the folder
 */
record StateFolder(Path path, String instanceId) {
  static StateFolder open(Path path) {
    return new StateFolder(path, InstanceId.keptIn(path));
  }

  /** The name of a flow's first thread in its group: Kafka Streams adds the thread's number. */
  String memberId() {
    return firstMemberOf(instanceId);
  }

  static String firstMemberOf(String instance) {
    return instance + "-1";
  }

  static String instanceOf(String memberId) {
    return memberId.replaceFirst("-\\d+$", "");
  }

  /** The size of a flow's stores, whose files may come and go meanwhile. */
  long bytesOf(FlowTopics topics) {
    return bytesIn(path.resolve(topics.application()).toFile());
  }

  private static long bytesIn(File file) {
    File[] inside = file.listFiles();
    return inside == null ? file.length() : Stream.of(inside).mapToLong(StateFolder::bytesIn).sum();
  }

  void remove(FlowTopics topics) {
    try {
      Folders.delete(path.resolve(topics.application()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
