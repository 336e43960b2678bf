package io.refinery.connectors.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.TestBucket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where secrets go, and where a catalog may lead. */
class IcebergAccessIT extends WithCatalog {
  @Test
  void signsInWhereItsUrlSaysWhateverTheCatalogAnswers() throws Exception {
    try (RestServer other = new RestServer(theirs)) {
      rest.overrides.put("uri", other.address());
      rest.overrides.put("oauth2-server-uri", other.address() + "/v1/oauth/tokens");
      rest.overrides.put("credential", "someone:else");
      rest.overrides.put("metrics-reporter-impl", "no.such.Class");
      rest.vended.put("io-impl", "no.such.Class");
      connect(rest.address() + "?client_id=ann", "s3same");
      write(target(Mode.INSERT), "{'id':1}");

      assertThat(ours()).containsExactly("{'id':1}");
      assertThat(other.requests).isEmpty();
      assertThat(rest.requests)
          .filteredOn(request -> !request.startsWith("/v1/oauth/tokens"))
          .isNotEmpty()
          .allMatch(request -> request.endsWith("Bearer client-credentials-token:sub=ann"));
    }
  }

  @Test
  void sendsNoVariableOfTheProcess() {
    connect(rest.address() + "?warehouse=env:PATH", null);
    assertThatThrownBy(this::ours).isInstanceOf(DataRefusal.class).hasMessageContaining("env:");
    assertThat(rest.requests).isEmpty();
  }

  @Test
  void aCatalogThatIsAwayIsAnOutageWhoseMessageHoldsNoSecret() throws Exception {
    connect(rest.address(), "t0ken");
    rest.away = true;
    assertThatThrownBy(this::ours)
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("the Iceberg catalog at " + rest.address() + " is not available")
        .hasMessageNotContaining("t0ken");
    assertThat(rest.requests).contains("/v1/config Bearer t0ken");
    assertThat(connection.toString()).doesNotContain("t0ken");
    rest.close();
    assertThatThrownBy(this::ours).isInstanceOf(UnavailableException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc"})
  void aConfinedConnectionFollowsNoLocationOutOfItsFolders(String kind, @TempDir Path outside)
      throws IOException {
    write(target(Mode.INSERT), "{'id':1}");
    String url = "iceberg:" + (kind.equals("rest") ? rest.address() : database.url());
    Consumer<Path> confine =
        to ->
            connect(
                IcebergUrl.confined("lake", url, List.of(to), UnaryOperator.identity())
                    .substring(8),
                null);
    confine.accept(outside);
    assertThatThrownBy(this::ours)
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("outside the workspace");

    confine.accept(folder);
    Path link = Files.createSymbolicLink(folder.resolve("link"), outside);
    for (String place :
        List.of(outside.toString(), "file:" + link, folder + "/../" + outside.getFileName())) {
      table().updateProperties().set("write.data.path", place).commit();
      assertThatThrownBy(() -> write(target(Mode.INSERT), "{'id':2}"))
          .isInstanceOf(DataRefusal.class)
          .hasMessageContaining("outside the workspace");
    }
    assertThat(outside).isEmptyDirectory();
    assertThat(ours()).containsExactly("{'id':1}");
  }

  @Test
  void reachesS3WithVendedKeysOrItsOwnWhichGoOnlyToItsOwnEndpoint(@TempDir Path s3)
      throws Exception {
    try (TestBucket bucket = TestBucket.start(s3)) {
      String endpoint = "http://127.0.0.1:" + bucket.port();
      String own = "endpoint=" + endpoint + "&access_key=" + TestBucket.ACCESS_KEY;
      write(target(Mode.UPSERT), "{'id':1,'n':1}");
      table().updateProperties().set("write.data.path", "s3://lake/data").commit();
      rest.vended.putAll(
          Map.of(
              "s3.endpoint",
              endpoint,
              "s3.access-key-id",
              TestBucket.ACCESS_KEY,
              "s3.secret-access-key",
              TestBucket.SECRET_KEY));
      write(target(Mode.UPSERT), "{'id':1,'n':2}");
      assertThat(s3.resolve("buckets/lake/data")).isDirectoryContaining("glob:**.parquet");

      rest.vended.put("s3.endpoint", rest.address());
      connect(rest.address() + "?" + own, TestBucket.SECRET_KEY);
      assertThat(ours()).containsExactly("{'id':1,'n':2}");
      assertThat(rest.requests).noneMatch(request -> request.contains("AWS4"));

      String withoutPassword = database.url().replaceFirst("&password=[^&]*", "");
      connect(
          withoutPassword + "&catalog=other&warehouse=s3://lake/house&" + own,
          "password=" + DatabaseServer.PASSWORD + "&secret_key=" + TestBucket.SECRET_KEY);
      write(target(Mode.UPSERT, "city"), "{'id':1,'city':'São Paulo'}", "{'id':2,'city':'a/b'}");
      write(target(Mode.UPSERT, "city"), "-{'id':2}");
      assertThat(ours()).containsExactly("{'id':1,'city':'São Paulo'}");
      assertThat(s3.resolve("buckets/lake/house/sales/orders/metadata")).isNotEmptyDirectory();
    }
  }
}
