package io.refinery.service.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.version.Subscription;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogMigrationTest {
  @Test
  void aVersionWithoutAListOfSourcesGetsItsOneSource() {
    StoredVersion released =
        StoredVersion.newBuilder()
            .setFlow("reader")
            .setProject("default")
            .setNumber(1)
            .setText("")
            .setAcceptedAt(0)
            .setSourceFlow("writer")
            .setSource(new TopicUse("orders", "AVRO"))
            .setTargets(List.of())
            .setDatasets(List.of())
            .build();

    assertThat(SourceUse.of((StoredVersion) CatalogMigration.convert(released)))
        .containsExactly(
            new SourceUse(
                Flow.LONE_SOURCE, Subscription.of(List.of("orders")), Format.AVRO, "writer"));
  }
}
