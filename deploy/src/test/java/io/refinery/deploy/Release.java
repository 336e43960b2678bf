package io.refinery.deploy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What Helm renders, read into Kubernetes' model with no unknown field and no wrong type. */
record Release(List<HasMetadata> objects) {
  private static final ObjectMapper STRICT = strict();
  private static final List<Class<? extends HasMetadata>> KINDS =
      List.of(
          ConfigMap.class,
          Deployment.class,
          HorizontalPodAutoscaler.class,
          Ingress.class,
          PersistentVolumeClaim.class,
          PodDisruptionBudget.class,
          PrometheusRule.class,
          Service.class,
          ServiceAccount.class,
          ServiceMonitor.class,
          StatefulSet.class);

  static Release read(String manifests) {
    try {
      return new Release(
          STRICT.readerFor(JsonNode.class).<JsonNode>readValues(manifests).readAll().stream()
              .filter(JsonNode::isObject)
              .<HasMetadata>map(object -> STRICT.convertValue(object, kindOf(object)))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  <T> List<T> all(Class<T> kind) {
    return objects.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  List<PodTemplateSpec> pods() {
    return Stream.concat(
            all(StatefulSet.class).stream().map(set -> set.getSpec().getTemplate()),
            all(Deployment.class).stream().map(set -> set.getSpec().getTemplate()))
        .toList();
  }

  List<PodTemplateSpec> podsWith(Map<String, String> labels) {
    return pods().stream()
        .filter(pod -> pod.getMetadata().getLabels().entrySet().containsAll(labels.entrySet()))
        .toList();
  }

  private static Class<? extends HasMetadata> kindOf(JsonNode object) {
    return KINDS.stream()
        .filter(kind -> HasMetadata.getKind(kind).equals(object.path("kind").asText()))
        .filter(kind -> HasMetadata.getApiVersion(kind).equals(object.path("apiVersion").asText()))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("no such kind: " + object));
  }

  private static ObjectMapper strict() {
    return YAMLMapper.builder()
        .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
        .annotationIntrospector(
            new JacksonAnnotationIntrospector() {
              /** The model would keep unknown fields aside. */
              @Override
              public Boolean hasAnySetter(Annotated member) {
                return false;
              }
            })
        .build();
  }
}
