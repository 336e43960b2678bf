package io.refinery.system.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.refinery.system.harness.Built;
import io.refinery.system.manual.Guide.Command;
import io.refinery.system.manual.Guide.Save;
import io.refinery.testing.Installation;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Follows each guide. Those on files go first, while the server for the others starts. */
@TestMethodOrder(OrderAnnotation.class)
class GuidesIT {
  /** Guides that are followed in a browser. */
  private static final Set<String> WITHOUT_COMMANDS = Set.of("studio.md", "charts.md");

  /** The database that the guides ask their reader for. */
  private static final String DATABASE = "jdbc:postgresql://localhost/shop?user=ann";

  private static final List<Guide> GUIDES = new ArrayList<>();

  private static Path folder;
  private static Running demo;
  private static Shell shell;

  @BeforeAll
  static void start(@TempDir Path work, @TempDir Path logs) throws IOException {
    try (Stream<Path> pages = Files.list(Built.ROOT.resolve("docs/guides"))) {
      for (Path page : pages.sorted().toList()) {
        if (!WITHOUT_COMMANDS.contains(page.getFileName().toString())) {
          GUIDES.add(Guide.read(page));
        }
      }
    }
    Needs.program("kcat", "kcat");
    String database = TestDatabase.postgreSql().url();
    List<String> variables =
        GUIDES.stream()
            .flatMap(guide -> guide.all(Command.class))
            .filter(command -> command.line().startsWith("export "))
            .map(command -> command.line().substring("export ".length()))
            .map(variable -> variable.replace("'", "").replace(DATABASE, database))
            .toList();
    folder = work;
    Installation refinery = Built.briefly(folder);
    demo = refinery.with(variables.toArray(String[]::new)).serve("demo");
    Running.start(folder, List.of("cp", "-R", Built.ROOT + "/examples", ".")).result();
    shell = new Shell(refinery, variables, logs.resolve("commands.log"));
  }

  @AfterAll
  static void stop() {
    if (shell != null) {
      shell.close();
    }
    if (demo != null) {
      demo.close();
    }
  }

  @Test
  void everyGuideShowsWhatACommandPrints() {
    assertThat(GUIDES)
        .isNotEmpty()
        .allSatisfy(
            guide ->
                assertThat(guide.all(Command.class))
                    .as(guide.name())
                    .anyMatch(command -> command.shown().matches("(?s).*\\w.*")));
  }

  @Order(1)
  @TestFactory
  Stream<DynamicTest> aGuideOnFilesWorksInAnEmptyFolder() {
    return GUIDES.stream()
        .filter(guide -> !guide.needsServer())
        .map(guide -> dynamicTest(guide.name(), () -> followAndClear(guide)));
  }

  /** Side by side, as they mostly wait. A reader too may follow them all on one server. */
  @Order(2)
  @TestFactory
  List<DynamicTest> aGuideOnTopicsWorksBesideTheOthers() {
    List<Guide> guides = GUIDES.stream().filter(Guide::needsServer).toList();
    assertThat(guides.stream().flatMap(guide -> guide.all(Save.class)).map(Save::file))
        .doesNotHaveDuplicates();
    demo.awaitOutput("demo-orders v1: [1-9]");

    List<DynamicTest> tests = new ArrayList<>();
    for (Guide guide : guides) {
      FutureTask<Guide> reader =
          new FutureTask<>(
              () -> {
                shell.follow(guide);
                return guide;
              });
      if (guide.all(Command.class).anyMatch(command -> command.line().contains("--bootstrap"))) {
        // A backfill gives Kafka only seconds to answer, so no more flows are started beside it.
        reader.run();
      } else {
        new Thread(reader, guide.name()).start();
      }
      tests.add(dynamicTest(guide.name(), reader::get));
    }
    return tests;
  }

  private static void followAndClear(Guide guide) throws IOException, InterruptedException {
    List<Path> before = entries();
    try {
      shell.follow(guide);
    } finally {
      List<String> removal = new ArrayList<>(List.of("rm", "-rf"));
      entries().stream()
          .filter(entry -> !before.contains(entry) && !entry.endsWith(".refinery"))
          .forEach(entry -> removal.add(entry.toString()));
      new ProcessBuilder(removal).start().waitFor();
    }
  }

  private static List<Path> entries() throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }
}
