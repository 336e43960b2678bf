package io.refinery.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Each module's folder and package. It may use only those before it. */
  private static final List<Map.Entry<String, String>> MODULES =
      List.of(
          Map.entry("contracts", "io.refinery.contracts.."),
          Map.entry("engine", "io.refinery.engine.."),
          Map.entry("connectors", "io.refinery.connectors.."),
          Map.entry("runner", "io.refinery.runner.."),
          Map.entry("sinks", "io.refinery.sinks.."),
          Map.entry("refinery-service", "io.refinery.service.."),
          Map.entry("cli", "io.refinery.cli.."));

  private static JavaClasses classes;

  @BeforeAll
  static void importModules() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .importPaths(
                MODULES.stream()
                    .map(module -> Built.ROOT.resolve(module.getKey() + "/target/classes"))
                    .toList());
  }

  @Test
  void noModuleUsesALaterOne() {
    for (int i = 0; i + 1 < MODULES.size(); i++) {
      String[] later =
          MODULES.stream().skip(i + 1L).map(Map.Entry::getValue).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(MODULES.get(i).getValue())
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(classes);
    }
  }

  @Test
  void runningAFileNeedsNeitherKafkaNorQuarkus() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.refinery.contracts..",
            "io.refinery.engine..",
            "io.refinery.connectors..",
            "io.refinery.runner..",
            "io.refinery.cli.file..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka..", "io.quarkus..", "jakarta..")
        .check(classes);
  }

  @Test
  void theEngineTouchesNoFileOrSocket() {
    noClasses()
        .that()
        .resideInAPackage("io.refinery.engine..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.(file|channels)\\..*|io\\.(RandomAccess)?File.*|net\\.(.*Socket.*|URL|Inet.*|http\\..*)|sql\\..*)")
        .check(classes);
  }
}
