package dev.grantline.scan.internal;

import com.google.common.collect.Multimaps;
import dev.grantline.audit.internal.WorkloadEffects;
import dev.grantline.audit.query.RevocationReport;
import dev.grantline.gate.check.Assessment;
import dev.grantline.rules.Link;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.View;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a namespace would lose in a cluster, if no grant admitted it any more. */
final class LostAccess {
  private final ListedCluster cluster;
  private final String namespace;
  private final Set<Permission> given = new HashSet<>();
  private final List<Link> references = new ArrayList<>();

  LostAccess(ListedCluster cluster, String namespace) {
    this.cluster = cluster;
    this.namespace = namespace;
    cluster.objects().values().forEach(object -> given.addAll(Permissions.of(object)));
    View before = view(true);
    Assessment.ofLiveCluster(
        cluster.name(),
        cluster.objects(),
        cluster.grantSpecs(),
        link -> {
          if (link.from().getNamespace().equals(namespace) && link.isPermitted(before)) {
            references.add(link);
          }
        });
    references.sort(Comparator.comparing(Link::from).thenComparing(Link::to));
  }

  List<Link> references() {
    return references;
  }

  List<RevocationReport.Workload> workloads() {
    List<ObjectState> bindings =
        cluster.objects().values().stream()
            .filter(object -> Kind.RELEASE_BINDING.is(object.getId()))
            .toList();
    return new WorkloadEffects(
            view(true),
            Multimaps.index(bindings, binding -> binding.getId().getNamespace())::get,
            view(false),
            Multimaps.index(bindings, binding -> Link.of(binding, Kind.TARGET).to())::get)
        .of(references);
  }

  private View view(boolean admitted) {
    return new View() {
      @Override
      public @Nullable ObjectState object(ObjectId id) {
        return cluster.objects().get(id);
      }

      @Override
      public boolean covers(Permission permission) {
        return (admitted || !permission.getFrom().getNamespace().equals(namespace))
            && Permissions.sufficientFor(permission).stream().anyMatch(given::contains);
      }
    };
  }
}
