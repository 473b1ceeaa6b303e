package dev.grantline.audit.signin;

import static java.util.Objects.requireNonNull;

import dev.grantline.audit.Refusal;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.SharedModel;
import dev.grantline.audit.query.Sight;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Rbac;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Asks the clusters who a caller is and what it may see. Each decides only for its own data. */
public final class SignIn implements AutoCloseable {
  public static final List<Rbac.Need> NEEDS =
      List.of(
          new Rbac.Need("create", "authentication.k8s.io", "tokenreviews"),
          new Rbac.Need("create", "authorization.k8s.io", "subjectaccessreviews"));

  /** A verb of its own, so that a role that may read everything in one cluster lacks it. */
  private static final Rbac.Need AUDIT = new Rbac.Need("audit", "grantline.dev", "fleet");

  private final Map<String, AuthReviewClient> reviewers = new HashMap<>();
  private final Set<String> auditorClusters;
  private final List<Rbac.Need> listGrants;

  /**
   * A cluster's administrators can bind any role, so only some clusters may name auditors.
   *
   * @param auditorClusters if empty, the only cluster, or none of several
   */
  public SignIn(List<Cluster> clusters, List<String> auditorClusters) {
    this(clusters, auditorClusters, ApiFamily.DEFAULT);
  }

  /** A caller sees a namespace where it may list the grants of all of some families. */
  public SignIn(List<Cluster> clusters, List<String> auditorClusters, Set<ApiFamily> families) {
    this.listGrants =
        families.stream()
            .map(family -> new Rbac.Need("list", family.group(), family.grant().plural()))
            .toList();
    clusters.forEach(cluster -> reviewers.put(cluster.name(), new AuthReviewClient(cluster)));
    for (String name : auditorClusters) {
      if (!reviewers.containsKey(name)) {
        throw new Problem(
            "--auditor-cluster %s is not a cluster of this process. Name it with --cluster too."
                .formatted(name));
      }
    }
    this.auditorClusters = Set.copyOf(clusters.size() == 1 ? reviewers.keySet() : auditorClusters);
  }

  /**
   * Reviews a token. It goes to no other cluster, since any that got it could use it.
   *
   * @param presentedFor may be empty if there is only one cluster
   */
  public Caller identify(String token, List<String> presentedFor) {
    if (presentedFor.isEmpty() && reviewers.size() > 1) {
      throw Refusal.unauthenticated(
          "Several clusters sign callers in here. Name the one that your token is for, in the Grantline-Cluster header or with --token-cluster.");
    }
    SortedMap<String, AuthReviewClient.User> users = new TreeMap<>();
    reviewers.forEach(
        (cluster, reviewer) -> {
          if (presentedFor.isEmpty() || presentedFor.contains(cluster)) {
            reviewer.identify(token).ifPresent(user -> users.put(cluster, user));
          }
        });
    if (users.isEmpty()) {
      throw Refusal.unauthenticated(
          "No cluster accepts this token. Check that it has not expired, and the name of the cluster that it is for.");
    }
    return new Caller(users);
  }

  /** Someone for whom at least one cluster vouches. */
  public final class Caller {
    private final SortedMap<String, AuthReviewClient.User> users;

    private Caller(SortedMap<String, AuthReviewClient.User> users) {
      this.users = users;
    }

    public String name() {
      return users.values().iterator().next().name();
    }

    /** What the caller may see of a model that has caught up. Throws if that is nothing. */
    public Sight sight(SharedModel model) {
      Set<String> whole = new TreeSet<>();
      Map<String, Set<String>> namespaces = new TreeMap<>();
      for (Map.Entry<String, AuthReviewClient.User> vouched : users.entrySet()) {
        String cluster = vouched.getKey();
        AuthReviewClient.User user = vouched.getValue();
        AuthReviewClient reviewer = requireNonNull(reviewers.get(cluster));
        requireSameSource(cluster, reviewer.source(), model);
        boolean auditor = reviewer.allowsEverywhere(user, AUDIT);
        if (auditor && auditorClusters.contains(cluster)) {
          return Sight.EVERYTHING;
        } else if (auditor
            || listGrants.stream().allMatch(need -> reviewer.allowsEverywhere(user, need))) {
          whole.add(cluster);
        } else {
          List<String> known = model.read(sql -> ClusterLog.namespaces(sql, cluster));
          Set<String> allowed = new TreeSet<>(known);
          listGrants.forEach(
              need -> allowed.retainAll(reviewer.allowedAmong(user, need, List.copyOf(allowed))));
          namespaces.put(cluster, allowed);
        }
      }
      namespaces.values().removeIf(Set::isEmpty);
      if (whole.isEmpty() && namespaces.isEmpty()) {
        throw Refusal.forbidden(
            "%s may not list referencegrants in any namespace that the log knows. Ask for that right, or for the role grantline-auditor."
                .formatted(name()));
      }
      return new Sight(false, whole, namespaces);
    }
  }

  /** A kubeconfig context under the wrong name must not give access to another cluster's log. */
  private static void requireSameSource(String cluster, Source actual, SharedModel model) {
    boolean otherSource =
        model.read(ClusterLog::all).stream()
            .filter(log -> log.name().equals(cluster))
            .flatMap(log -> Stream.ofNullable(log.head()))
            .flatMap(head -> Stream.ofNullable(head.getSource()))
            .anyMatch(source -> source.getClusterUid() != null && !source.equals(actual));
    if (otherSource) {
      throw Refusal.forbidden(
          "The cluster that knows you is not the one that the log calls %s. An operator must check this server's --cluster."
              .formatted(cluster));
    }
  }

  @Override
  public void close() {
    reviewers.values().forEach(AuthReviewClient::close);
  }
}
