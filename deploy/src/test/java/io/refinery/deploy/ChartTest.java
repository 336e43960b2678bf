package io.refinery.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.marcnuri.helm.Helm;
import com.marcnuri.helm.LintResult;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import io.fabric8.openshift.api.model.monitoring.v1.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChartTest {
  /** The library's lint takes no values, so a copy of the chart has the required ones. */
  @Test
  void passesHelmsLint(@TempDir Path folder) throws IOException {
    Path copy = folder.resolve("refinery");
    try (Stream<Path> files = Files.walk(Release.CHART)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(Release.CHART.relativize(file)));
      }
    }
    Path values = copy.resolve("values.yaml");
    Files.writeString(
        values,
        Files.readString(values)
            .replace("\nsecret: \"\"", "\nsecret: refinery")
            .replace("bootstrapServers: \"\"", "bootstrapServers: kafka:9092"));

    LintResult lint = new Helm(copy).lint().strict().call();

    assertThat(lint.isFailed()).as("%s", lint.getMessages()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"least", "most"})
  void runsEveryPodUnprivilegedWithWhatItMounts(String values) {
    assertThat(Release.of(values).pods()).hasSize(3).allSatisfy(ChartTest::assertConfined);
  }

  @Test
  void pointsServicesAndBudgetsAtOneKindOfPodEach() {
    Release release = Release.of("most");
    assertThat(release.all(Service.class))
        .hasSize(5)
        .allSatisfy(each -> assertThat(release.podsWith(each.getSpec().getSelector())).hasSize(1));
    assertThat(release.all(PodDisruptionBudget.class))
        .flatMap(each -> release.podsWith(each.getSpec().getSelector().getMatchLabels()))
        .containsExactlyInAnyOrderElementsOf(release.pods());
    assertThat(release.all(Service.class))
        .filteredOn(each -> "None".equals(each.getSpec().getClusterIP()))
        .map(each -> each.getMetadata().getName())
        .containsExactlyInAnyOrderElementsOf(
            release.all(StatefulSet.class).stream().map(set -> set.getSpec().getServiceName()).toList());
  }

  @Test
  void leavesTheReplicasToTheAutoscaler() {
    Release release = Release.of("most");
    var scaling = release.all(HorizontalPodAutoscaler.class).get(0).getSpec();
    assertThat(scaling.getMetrics().get(0).getExternal().getTarget().getAverageValue())
        .hasToString("2000000");
    assertThat(release.all(StatefulSet.class))
        .filteredOn(set -> set.getSpec().getReplicas() == null)
        .map(set -> set.getMetadata().getName())
        .containsExactly(scaling.getScaleTargetRef().getName());
  }

  @Test
  void leavesOutWhatIsTurnedOff() {
    String manifests =
        Release.render("a", "least", Map.of("profiles.enabled", false, "connect.enabled", false));
    assertThat(Release.read(manifests).pods()).hasSize(1);
    assertThat(manifests).doesNotContain("REFINERY_PROFILES_URL", "REFINERY_CONNECT_URL");
  }

  @Test
  void keepsNamesShortEnoughUnderTheLongestRelease() {
    assertThat(Release.read(Release.render("r".repeat(53), "most", Map.of())).objects())
        .map(object -> object.getMetadata().getName())
        .allMatch(name -> name.length() <= 63);
  }

  @ParameterizedTest
  @CsvSource({
    "service.replica, 3, replica",
    "service.heap, 2Gi, heap",
    "secret, '', secret",
    "kafka.bootstrapServers, '', bootstrapServers",
    "kafka.settings.sasl\\.jaas\\.config, x, sasl.jaas.config",
    "registry.url, https://me:password@registry, url",
    "registry.urlSecret.name, registry, key",
    "access.adminToken, false, nobody could sign in",
    "access.oidc.issuer, https://id.example.com, clientId",
    "ingress.enabled, true, ingress.host"
  })
  void refusesAWrongValueByName(String name, String value, String message) {
    assertThatThrownBy(() -> Release.render("refinery", "least", Map.of(name, value)))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"'workingDir:', 'workDir:', workDir", "'value: \"true\"', 'value: true', Boolean"})
  void wouldNoticeAMistakeInATemplate(String right, String wrong, String message) {
    String manifests = Release.render("refinery", "least", Map.of()).replace(right, wrong);
    assertThatThrownBy(() -> Release.read(manifests)).hasMessageContaining(message);
  }

  @Test
  void shipsDashboardsAndAlertsThatAreEachTestedAndExplained() throws IOException {
    Release release = Release.of("most");
    assertThat(release.all(ConfigMap.class).get(0).getData())
        .containsOnlyKeys("refinery-overview.json", "refinery-flow.json");
    List<String> alerts =
        release.all(PrometheusRule.class).get(0).getSpec().getGroups().get(0).getRules().stream()
            .map(Rule::getAlert)
            .filter(Objects::nonNull)
            .toList();
    assertThat(Files.readString(Path.of("alerts.test.yaml"))).contains(alerts);
    assertThat(Files.readString(Path.of("../docs/operations.md"))).contains(alerts);
  }

  /** {@code .ci/full/chart} starts the pods of this file. */
  @Test
  void rendersTheSameTwice() throws IOException {
    Release release = Release.of("least");
    assertThat(release).isEqualTo(Release.of("least"));
    new ObjectMapper().writeValue(Path.of("target/release.json").toFile(), release.objects());
  }

  private static void assertConfined(PodTemplateSpec template) {
    PodSpec pod = template.getSpec();
    Container container = pod.getContainers().get(0);
    assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
    assertThat(container.getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
    assertThat(container.getSecurityContext().getCapabilities().getDrop()).containsExactly("ALL");
    assertThat(container.getResources().getLimits()).containsKey("memory");
    assertThat(container.getLivenessProbe()).isNotNull();
    assertThat(container.getReadinessProbe()).isNotNull();
    assertThat(container.getVolumeMounts().stream().map(VolumeMount::getName))
        .filteredOn(name -> !name.equals("state"))
        .containsExactlyInAnyOrderElementsOf(pod.getVolumes().stream().map(Volume::getName).toList());
    assertThat(container.getEnv()).map(EnvVar::getName).doesNotHaveDuplicates();
    assertThat(container.getEnv())
        .filteredOn(variable -> variable.getName().matches(".*(TOKEN|PASSWORD|SECRET|KEY|JAAS).*"))
        .isNotEmpty()
        .allMatch(variable -> variable.getValueFrom().getSecretKeyRef() != null);
  }
}
