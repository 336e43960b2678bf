package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.contracts.report.Listing;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.connection.ConnectionLibrary;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.lineage.Lineage;
import io.refinery.testing.SharedBroker;
import io.refinery.testing.TestBucket;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsIT {
  private static final String PASSWORD = "p&ss=w%rd 7";
  private static final Wire WIRE = new Wire(SharedBroker.bootstrap());
  private static Path data;
  private static Instance server;
  private static ConnectionLibrary connections;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    data = folder;
    Files.createDirectories(data.resolve("workspace"));
    Map<String, String> variables =
        Map.of(
            "REFINERY_SECRET_DB",
            PASSWORD,
            "REFINERY_SECRET_LAKE",
            TestBucket.SECRET_KEY,
            "REFINERY_HOSTS_FOR_DB",
            "127.0.0.1",
            "REFINERY_HOSTS_FOR_LAKE",
            "localhost, 127.0.0.1",
            "REFINERY_SECRET_FIRST_USE",
            "a password",
            "REFINERY_SECRET_PEPPER",
            "a-key-of-sufficient-length",
            "REFINERY_CONNECTION_OLD_ARCHIVE",
            data.resolve("archive").toUri().toString(),
            "REFINERY_CONNECTION_BOOKS",
            "jdbc:postgresql://127.0.0.1:1/books?user=u&password=hunter2");
    server =
        new Instance(
            WIRE.bootstrap(),
            data.resolve("service"),
            new ServerConnections(
                data.resolve("workspace"),
                List.of(data.resolve("shared")),
                List.of("old-archive"),
                variables));
    connections = server.control.connections();
    server.control.projects().save("p", null, true);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void save(String name, String url, String more) {
    connections.save("p", name, "url: '" + url + "'\n" + more, true);
  }

  private static List<String> browse(String name, String path) {
    return connections.browse("p", name, path).items().stream().map(Listing.Item::path).toList();
  }

  @Test
  void lineageFollowsATableThroughOtherSpellingsConnectionsAndProjects() {
    List.of("fleet", "audit").forEach(name -> server.control.projects().save(name, null, true));
    connections.save(
        "fleet", "db", "{url: 'jdbc:postgresql://localhost/air', access: write}", true);
    connections.save("audit", "ro", "url: 'jdbc:postgresql://127.0.0.1:5432/air?user=u'", true);
    saveJob("fleet", "load", "file: planes.csv", "connection: db, table: planes");
    saveJob("fleet", "age", "connection: db, table: public.planes", "file: aged.csv");
    saveJob("fleet", "spare", "connection: db, table: old.planes", "file: spare.csv");
    saveJob(
        "audit",
        "load",
        "connection: ro, query: 'select * from \"public\".Planes'",
        "file: ./seen.csv");
    saveJob("audit", "send", "file: seen.csv", "file: sent.csv");

    assertThat(links(server.control.lineage("fleet", project -> true)))
        .contains(
            "load > public.planes",
            "public.planes > age",
            "old.planes > spare",
            "./seen.csv > send")
        .hasSize(11);
    assertThat(links(server.control.lineage("audit", "audit"::equals)))
        .anyMatch(link -> link.startsWith("In another project > "))
        .noneMatch(link -> link.contains("planes.csv"));
    List.of("audit", "fleet").forEach(name -> server.control.projects().delete(name, true));
  }

  private static void saveJob(String project, String name, String source, String target) {
    String text =
        "{name: %s, flow: {name: f, source: {%s}, targets: [{%s}]}}"
            .formatted(name, source, target);
    server.control.jobs().save(project, name, text.getBytes(UTF_8));
  }

  private static List<String> links(Lineage lineage) {
    Map<String, String> names =
        lineage.things().stream().collect(Collectors.toMap(Lineage.Thing::id, Lineage.Thing::name));
    return lineage.links().stream()
        .map(link -> names.get(link.from()) + " > " + names.get(link.to()))
        .toList();
  }

  @Test
  void anIcebergUrlIsConfinedAsFoldersDriversAndSecretsAre() {
    String jdbc = "iceberg:jdbc:postgresql://127.0.0.1:1/db?user=u&";
    String rest = "iceberg:http://127.0.0.1:1?";
    Map.of(
            jdbc + "warehouse=" + data.resolve("archive"),
            "outside the workspace",
            jdbc + "warehouse=file:../archive",
            "outside the workspace",
            jdbc + "warehouse=lake&folders=/",
            "only these options",
            jdbc + "socketFactory=a.B",
            "only these options",
            rest + "io-impl=a.B",
            "only these options",
            "iceberg:http://127.0.0.2:1",
            "not 127.0.0.2:1",
            rest + "client_id=a&oauth_url=http://127.0.0.2:1/token",
            "not 127.0.0.2:1",
            rest + "access_key=a&endpoint=http://127.0.0.2:1",
            "not 127.0.0.2:1")
        .forEach(
            (url, why) ->
                assertThatThrownBy(() -> save("ice", url, "secret: db")).hasMessageContaining(why));

    save("ice", jdbc + "warehouse=" + data.resolve("shared/lake"), "secret: db");
    assertThat(connections.show("p", "ice").url()).doesNotContain("folders");
    connections.delete("p", "ice");
  }

  @Test
  void aPasswordReachesNeitherATopicNorAReply() {
    for (String text :
        List.of(
            "url: jdbc:postgresql://127.0.0.1/db?user=u&password=hunter2",
            "url: jdbc:mariadb://127.0.0.1/db?PASSWORD2=hunter2",
            "url: jdbc:mariadb://u:hunter2@127.0.0.1/db",
            "url: jdbc:postgresql://127.0.0.1/db?user=u;password=hunter2",
            "url: s3://b/p?endpoint=http://127.0.0.1&access_key=a&secret_key=hunter2",
            "url: iceberg:http://127.0.0.1:1?token=hunter2",
            "url: iceberg:http://127.0.0.1:1?client_id=a&client_secret=hunter2",
            "url: iceberg:jdbc:postgresql://127.0.0.1:1/db?password=hunter2",
            "url: s3://b/p?endpoint=http%3A//u%3Ahunter2%40127.0.0.1",
            "{url: 'jdbc:postgresql://127.0.0.1/db', password: hunter2}",
            "{url: 'jdbc:postgresql://127.0.0.1/db', secret: hunter2}",
            "{url: 'jdbc:postgresql://127.0.0.1/db', access: hunter2")) {
      assertThatThrownBy(() -> connections.save("p", "leaky", text, true))
          .isInstanceOf(DeclinedException.class)
          .message()
          .doesNotContainIgnoringCase("hunter2");
    }
    assertThatThrownBy(() -> save("leaky", "jdbc:postgresql://127.0.0.1/db?password=x", ""))
        .hasMessageContaining("REFINERY_SECRET_");
    save("tight", "jdbc:postgresql://127.0.0.1:1/db?user=u", "secret: db # was hunter2");

    assertThat(connections.list("p").toString())
        .contains("tight", "books")
        .doesNotContain("hunter2", PASSWORD);
    for (String topic : List.of("refinery.catalog", "refinery.commands")) {
      assertThat(
              WIRE.read(topic).stream()
                  .filter(each -> each.value() != null)
                  .map(each -> new String(each.value(), UTF_8)))
          .anyMatch(value -> value.contains("secret: db"))
          .noneMatch(value -> value.contains("hunter2") || value.contains(PASSWORD));
    }
  }

  @Test
  void aSecretGoesOnlyToTheHostsOfItsFirstConnectionEvenOnceThatIsGone() {
    String home = "jdbc:postgresql://127.0.0.1:1/db";
    save("home", home, "secret: first-use");
    save("again", home + "2", "secret: first_use");
    connections.delete("p", "again");
    connections.delete("p", "home");

    for (String url :
        List.of(
            "jdbc:postgresql://127.0.0.1:2/db",
            "jdbc:postgresql://127.0.0.1:1,127.0.0.1:2/db",
            "jdbc:mariadb://127.0.0.1/db",
            "s3://b?endpoint=http://127.0.0.1:2&access_key=a",
            "http://127.0.0.1:2/hook")) {
      assertThatThrownBy(() -> save("home", url, "secret: FIRST_USE"))
          .hasMessageContainingAll("bound to 127.0.0.1:1", "REFINERY_HOSTS_FOR_FIRST_USE");
    }
    save("home", home, "secret: first-use");
    assertThatThrownBy(() -> save("listed", "jdbc:postgresql://localhost:1/db", "secret: db"))
        .hasMessageContaining("bound to 127.0.0.1");
  }

  @Test
  void theKeyOfAStepGoesToNoHost() {
    String job =
        "{name: hash, project: p, flow: {name: hash, project: p, source: {file: a.csv},"
            + " steps: [{op: pseudonymize, column: a, secret: pepper}], targets: [{file: b.csv}]}}";
    server.control.jobs().save("p", "hash", job.getBytes(UTF_8));

    assertThatThrownBy(() -> save("thief", "jdbc:postgresql://127.0.0.1:1/db", "secret: pepper"))
        .hasMessageContaining("uses its secret for something else");
  }

  @Test
  void refusesOptionsThatReadFilesOrLoadClasses() {
    for (String url :
        List.of(
            "postgresql://127.0.0.1/db?socketFactory=a.B",
            "postgresql://127.0.0.1/db?user=u&sslrootcert=ca.pem",
            "mariadb://127.0.0.1/db?allowLocalInfile=true",
            "mariadb://127.0.0.1/db?localSocket=my.sock")) {
      assertThatThrownBy(() -> save("risky", "jdbc:" + url, ""))
          .hasMessageContaining("only these options");
    }
  }

  @Test
  void aFolderStaysWithinWhatTheOperatorAllows() throws IOException {
    Files.createSymbolicLink(data.resolve("workspace/away"), data);
    for (String path :
        List.of(
            "..", "%2E%2E/x", "away", "none/../away", data + "/workspace-2", data + "/shared/..")) {
      assertThatThrownBy(() -> save("escape", "file:" + path, ""))
          .isInstanceOf(DeclinedException.class);
    }
    save("shared", "file:" + data + "/shared/out", "access: write");
    assertThat(connections.test("p", "shared").works()).isTrue();
    assertThat(data.resolve("shared/out")).isEmptyDirectory();

    save("later", "file:later", "");
    assertThat(connections.test("p", "later").message()).endsWith("does not exist");
    Files.createSymbolicLink(data.resolve("workspace/later"), data);
    assertThatThrownBy(() -> browse("later", "")).hasMessageContaining("outside the workspace");
    assertThat(connections.show("p", "later").problem()).contains("outside the workspace");
  }

  @Test
  void theOperatorsConnectionsAreInEveryProjectAndCannotBeChanged() throws IOException {
    Files.writeString(Files.createDirectories(data.resolve("archive/2025")).resolve("a.csv"), "x");

    assertThat(browse("old-archive", "2025")).containsExactly("2025/a.csv");
    assertThat(connections.show("default", "old_archive").access()).isEqualTo("read");
    assertThatThrownBy(() -> save("Old.Archive", "file:x", ""))
        .hasMessageContaining("server's settings");
    assertThatThrownBy(() -> connections.delete("p", "books"))
        .hasMessageContaining("server's settings");
  }

  @Test
  void aConnectionIsKnownOnlyInItsProject() {
    save("ours", "file:ours", "");

    assertThatThrownBy(() -> connections.show("default", "ours"))
        .hasMessageContaining("there is no connection");
    connections.delete("p", "ours");
    assertThatThrownBy(() -> connections.show("p", "ours"))
        .hasMessageContaining("there is no connection");
  }

  @Test
  void testsAndBrowsesABucket(@TempDir Path folder) throws Exception {
    String place;
    try (TestBucket bucket = TestBucket.start(folder)) {
      place = "127.0.0.1:" + bucket.port();
      ((FileConnection)
              ConnectionUrls.connect("lake", Access.WRITE, bucket.urlWithSecret(""), null))
          .store()
          .createIfAbsent("raw/day/a.csv", Files.writeString(folder.resolve("a.csv"), "x"));
      save("lake", bucket.url("raw"), "secret: lake\naccess: write");
      save("wrong", bucket.url("raw"), "secret: db");

      assertThat(connections.test("p", "lake").message()).endsWith("can be read and written");
      assertThat(browse("lake", "")).containsExactly("day/");
      assertThat(browse("lake", "day/")).containsExactly("day/a.csv");
      assertThat(connections.test("p", "wrong").message()).contains("access is denied");
    }
    assertThat(connections.test("p", "lake").message()).contains(place, "failed");
  }

  @Test
  void testsAndBrowsesADatabaseWithItsSecret() {
    TestDatabase database = TestDatabase.mariaDb();
    database.execute(
        "CREATE TABLE \"big orders\" (id int)",
        "CREATE USER clerk@'127.0.0.1' IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT SELECT ON " + database.name() + ".* TO clerk@'127.0.0.1'");
    String url = database.url().replaceFirst("\\?.*", "") + "?user=clerk";
    save("sales", url, "secret: db");
    save("locked", url, "secret: lake");

    assertThat(connections.test("p", "sales").message()).contains("answers, as MariaDB");
    assertThat(connections.test("p", "locked").works()).isFalse();
    assertThat(browse("sales", "")).contains(database.name());
    assertThat(connections.browse("p", "sales", browse("sales", database.name()).get(0)).items())
        .extracting(Listing.Item::name)
        .containsExactly("id");
  }
}
