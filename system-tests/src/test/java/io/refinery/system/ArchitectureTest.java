package io.refinery.system;

import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.refinery.system.harness.Built;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Each module's folder. It may use only those before it. */
  private static final List<String> MODULES =
      List.of(
          "contracts",
          "engine",
          "schemas",
          "connectors",
          "runner",
          "sinks",
          "service-base",
          "profile-service",
          "stream-runtime",
          "stream-kafka",
          "refinery-service",
          "cli");

  private static JavaClasses classes;

  @BeforeAll
  static void importModules() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .importPaths(
                MODULES.stream()
                    .map(module -> Built.ROOT.resolve(module + "/target/classes"))
                    .toList());
  }

  @Test
  void noModuleUsesALaterOne() {
    for (int i = 0; i + 1 < MODULES.size(); i++) {
      noClasses()
          .that(areIn(MODULES.subList(i, i + 1)))
          .should()
          .dependOnClassesThat(areIn(MODULES.subList(i + 1, MODULES.size())))
          .check(classes);
    }
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.refinery.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void eachPackageSaysItsJobInItsFirstLine() throws IOException {
    for (String module : MODULES) {
      try (Stream<Path> files = Files.walk(Built.ROOT.resolve(module + "/src/main/java"))) {
        assertThat(files.filter(Files::isRegularFile).map(Path::getParent).distinct())
            .allSatisfy(
                folder ->
                    assertThat(folder.resolve("package-info.java"))
                        .content()
                        .containsPattern("\\A/\\*\\*\\s+(\\* )?\\S.*\\.\\s"));
      }
    }
  }

  @Test
  void theServicesShareOnlyTheirBase() {
    noClasses()
        .that(areIn(List.of("refinery-service")))
        .should()
        .dependOnClassesThat(areIn(List.of("profile-service")))
        .check(classes);
  }

  private static DescribedPredicate<JavaClass> areIn(List<String> modules) {
    return DescribedPredicate.describe(
        "are in " + modules,
        type ->
            type.getSource().stream()
                .anyMatch(
                    source ->
                        modules.stream()
                            .anyMatch(
                                module ->
                                    source
                                        .getUri()
                                        .getPath()
                                        .contains("/" + module + "/target/classes/"))));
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
  void theStreamRuntimeKnowsNothingOfKafka() {
    noClasses()
        .that(areIn(List.of("stream-runtime")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka..", "io.quarkus..", "jakarta..", "io.refinery.service..")
        .check(classes);
  }

  @Test
  void nothingUsesKafkasInternals() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..internals..")
        .orShould()
        .dependOnClassesThat()
        .haveFullyQualifiedName("org.apache.kafka.common.utils.Utils")
        .check(classes);
  }

  /** Kafka's javadoc leaves these out, so any release may change them. */
  @Test
  void onlyTheDoctorSpeaksKafkasProtocolItself() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.refinery.service.doctor")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.kafka\\.(clients|common\\.(message|network|protocol|requests|security))\\.[A-Z].*")
        .check(classes);
  }

  @Test
  void onlyOnePackageExtendsKafkasClients() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.refinery.stream.kafka.client")
        .should()
        .beAssignableTo(
            JavaClass.Predicates.resideInAnyPackage(
                    "org.apache.kafka.clients.consumer",
                    "org.apache.kafka.clients.producer",
                    "org.apache.kafka.common.header")
                .and(nameMatching(".*\\.(Kafka)?(Consumer|Producer|Header)")))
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
