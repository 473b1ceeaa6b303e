package dev.grantline.gate.check;

import com.google.common.collect.Sets;
import dev.grantline.gate.source.Reading;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.rules.Templates;
import dev.grantline.rules.Tenancies;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one cluster's namespaces as each version is applied. Many repositories keep no Namespace
 * manifests, so a namespace that is only mentioned is assumed to exist and to consent to grants.
 */
final class ClusterNamespaces {
  private static final String NAME_LABEL = "kubernetes.io/metadata.name";

  private final Map<String, ObjectState> known = new HashMap<>();
  private final Set<String> deleted = new HashSet<>();
  private final Set<String> assumed = new TreeSet<>();
  private final boolean live;
  private Map<String, Map<String, String>> lastDeclared = Map.of();

  ClusterNamespaces(Map<ObjectId, ObjectState> held) {
    held.values().stream()
        .filter(object -> Kind.NAMESPACE.is(object.getId()))
        .forEach(namespace -> known.put(namespace.getId().getName(), namespace));
    live = !known.isEmpty();
    known.computeIfAbsent(Tenancies.KUBE_SYSTEM.getName(), name -> state(name, null, Map.of()));
  }

  /** The labels of a cluster's Namespaces. Several sources often declare the same one. */
  static Map<String, Map<String, String>> declaredIn(List<Reading> readings, String cluster) {
    Map<String, Map<String, String>> declared = new HashMap<>();
    List<String> homes = List.of(cluster, "", ClusterAssignment.IN_CLUSTER);
    for (Reading reading : readings) {
      for (Manifest manifest : reading.manifests()) {
        if (manifest.is(Kind.NAMESPACE) && homes.contains(reading.key().cluster())) {
          ObjectState namespace = Normaliser.PLAIN.normalise(Kind.NAMESPACE, manifest.object());
          declared
              .computeIfAbsent(namespace.getId().getName(), name -> new HashMap<>())
              .putAll(namespace.getLabels());
        }
      }
    }
    return declared;
  }

  /** Applies one version's Namespaces. As in a cluster, labels that others set are kept. */
  void apply(
      Map<String, Map<String, String>> declared,
      Set<ObjectId> written,
      List<TemplateSpec> templates) {
    deleted.addAll(Sets.difference(lastDeclared.keySet(), declared.keySet()));
    known.keySet().removeAll(deleted);
    known.keySet().removeAll(assumed);
    declared.forEach(
        (name, own) -> {
          ObjectState held = known.get(name);
          Map<String, String> labels = new HashMap<>(held == null ? Map.of() : held.getLabels());
          labels.keySet().removeAll(lastDeclared.getOrDefault(name, Map.of()).keySet());
          labels.putAll(own);
          known.put(name, state(name, held, labels));
        });
    lastDeclared = declared;
    written.forEach(id -> assumed.add(id.getNamespace()));
    if (!live) {
      templates.forEach(spec -> assumed.addAll(spec.getNames()));
      templates.forEach(spec -> assumed.addAll(Templates.sharedNamespaces(spec)));
    }
    assumed.removeIf(
        name -> !Names.isNamespace(name) || known.containsKey(name) || deleted.contains(name));
    assumed.forEach(name -> known.put(name, state(name, null, Map.of(Names.CONSENT, "true"))));
  }

  @Nullable ObjectState get(String name) {
    return known.get(name);
  }

  Collection<ObjectState> all() {
    return known.values();
  }

  Set<String> names() {
    return known.keySet();
  }

  /** In order of name. */
  Set<String> assumed() {
    return assumed;
  }

  boolean areAllKnown() {
    return live;
  }

  private static ObjectState state(
      String name, @Nullable ObjectState held, Map<String, String> labels) {
    Map<String, String> all = new HashMap<>(labels);
    all.put(NAME_LABEL, name);
    String uid = held == null ? "" : held.getUid();
    return ClusterState.simulated(Kind.NAMESPACE.id("", name), uid, all, null);
  }
}
