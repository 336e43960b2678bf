package io.refinery.connectors.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.testing.TestBucket;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3StoreIT extends AnyFileStore {
  private static TestBucket bucket;
  private final String prefix = UUID.randomUUID().toString();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    bucket = TestBucket.start(folder);
  }

  @AfterAll
  static void stop() {
    bucket.close();
  }

  @Override
  String url() {
    return bucket.urlWithSecret(prefix);
  }

  @Test
  void aWrongKeyOrBucketIsRefusedWithoutTheSecret() {
    assertThatThrownBy(() -> open(url() + "x", Access.READ).list(""))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("access is denied")
        .hasMessageNotContaining(TestBucket.SECRET_KEY);
    assertThatThrownBy(() -> open(url().replace("//lake", "//pond"), Access.READ).list(""))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("there is no bucket pond");
  }

  @Test
  void oneObjectIsKnownUnderAnotherPrefixAndHostName() {
    put(store(), "a/b.csv", "x");
    String respelt = bucket.urlWithSecret(prefix + "/a").replace("127.0.0.1", "localhost");
    assertThat(store().isSameFile("a/b.csv", open(respelt, Access.READ), "b.csv")).isTrue();
  }
}
