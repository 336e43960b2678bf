package io.refinery.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfEnvironmentVariable(
    named = "HELM",
    matches = ".+",
    disabledReason = "set HELM to Helm's command")
class ChartTest {
  private static String least;
  private static Release most;

  @BeforeAll
  static void render() {
    least = Helm.render("refinery", "least");
    most = Release.read(Helm.render("r".repeat(53), "most"));
  }

  @Test
  void passesHelmsLint() {
    assertThat(Helm.lint("most")).contains("0 chart(s) failed");
  }

  @Test
  void runsEveryPodUnprivilegedWithWhatItMounts() {
    assertThat(Release.read(least).pods()).hasSize(3).allSatisfy(ChartTest::assertConfined);
    assertThat(most.pods()).hasSize(3).allSatisfy(ChartTest::assertConfined);
  }

  @Test
  void pointsServicesAndBudgetsAtOneKindOfPodEach() {
    assertThat(most.all(Service.class))
        .hasSize(5)
        .allSatisfy(each -> assertThat(most.podsWith(each.getSpec().getSelector())).hasSize(1));
    assertThat(most.all(PodDisruptionBudget.class))
        .flatMap(each -> most.podsWith(each.getSpec().getSelector().getMatchLabels()))
        .containsExactlyInAnyOrderElementsOf(most.pods());
    assertThat(most.all(Service.class))
        .filteredOn(each -> "None".equals(each.getSpec().getClusterIP()))
        .map(each -> each.getMetadata().getName())
        .containsExactlyInAnyOrderElementsOf(
            most.all(StatefulSet.class).stream()
                .map(set -> set.getSpec().getServiceName())
                .toList());
  }

  @Test
  void leavesTheReplicasToTheAutoscaler() {
    var scaling = most.all(HorizontalPodAutoscaler.class).get(0).getSpec();
    assertThat(scaling.getMetrics().get(0).getExternal().getTarget().getAverageValue())
        .hasToString("2000000");
    assertThat(most.all(StatefulSet.class))
        .filteredOn(set -> set.getSpec().getReplicas() == null)
        .map(set -> set.getMetadata().getName())
        .containsExactly(scaling.getScaleTargetRef().getName());
  }

  @Test
  void givesTheServiceItsStandbys() {
    assertThat(standbysIn(Helm.render("a", "least"))).containsExactly("0");
    assertThat(standbysIn(Helm.render("a", "least", "service.standbys=2"))).containsExactly("2");
    assertThatThrownBy(() -> Helm.render("a", "least", "service.standbys=-1"))
        .hasMessageContaining("standbys");
  }

  private static List<String> standbysIn(String manifests) {
    return Release.read(manifests).pods().stream()
        .flatMap(pod -> pod.getSpec().getContainers().stream())
        .flatMap(container -> container.getEnv().stream())
        .filter(variable -> variable.getName().equals("REFINERY_STREAMS_STANDBYS"))
        .map(EnvVar::getValue)
        .toList();
  }

  @Test
  void leavesOutWhatIsTurnedOff() {
    String manifests = Helm.render("a", "least", "profiles.enabled=false", "connect.enabled=false");
    assertThat(Release.read(manifests).pods()).hasSize(1);
    assertThat(manifests).doesNotContain("REFINERY_PROFILES_URL", "REFINERY_CONNECT_URL");
  }

  @Test
  void keepsNamesShortEnoughUnderTheLongestRelease() {
    assertThat(most.objects())
        .map(object -> object.getMetadata().getName())
        .allMatch(name -> name.length() <= 63);
  }

  @Test
  void namesEachValueThatTheSchemaRefuses() {
    assertThatThrownBy(
            () ->
                Helm.render(
                    "refinery",
                    "least",
                    "service.replica=3",
                    "service.heap=2Gi",
                    "secret=",
                    "kafka.bootstrapServers=",
                    "kafka.settings.sasl\\.jaas\\.config=x",
                    "registry.url=https://me:password@registry",
                    "connect.urlSecret.name=connect"))
        .hasMessageContainingAll(
            "'replica'",
            "/service/heap",
            "'/secret'",
            "/kafka/bootstrapServers",
            "sasl.jaas.config",
            "/registry/url",
            "/connect/urlSecret");
  }

  @ParameterizedTest
  @CsvSource({
    "access.adminToken=false, nobody could sign in",
    "access.oidc.issuer=https://id.example.com, clientId",
    "ingress.enabled=true, ingress.host"
  })
  void refusesValuesThatLackAnother(String change, String message) {
    assertThatThrownBy(() -> Helm.render("refinery", "least", change))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"'workingDir:', 'workDir:', workDir", "'value: \"true\"', 'value: true', Boolean"})
  void wouldNoticeAMistakeInATemplate(String right, String wrong, String message) {
    String manifests = least.replace(right, wrong);
    assertThatThrownBy(() -> Release.read(manifests)).hasMessageContaining(message);
  }

  @Test
  void shipsDashboardsAndAlertsThatAreEachTestedAndExplained() throws IOException {
    assertThat(most.all(ConfigMap.class).get(0).getData())
        .containsOnlyKeys("refinery-overview.json", "refinery-flow.json");
    List<String> alerts =
        most.all(PrometheusRule.class).get(0).getSpec().getGroups().get(0).getRules().stream()
            .map(Rule::getAlert)
            .filter(Objects::nonNull)
            .toList();
    assertThat(Files.readString(Path.of("alerts.test.yaml"))).contains(alerts);
    assertThat(Files.readString(Path.of("../docs/operations/operations.md"))).contains(alerts);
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
        .containsExactlyInAnyOrderElementsOf(
            pod.getVolumes().stream().map(Volume::getName).toList());
    assertThat(container.getEnv()).map(EnvVar::getName).doesNotHaveDuplicates();
    assertThat(container.getEnv())
        .filteredOn(variable -> variable.getName().matches(".*(TOKEN|PASSWORD|SECRET|KEY|JAAS).*"))
        .isNotEmpty()
        .allMatch(variable -> variable.getValueFrom().getSecretKeyRef() != null);
  }
}
