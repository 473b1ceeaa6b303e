package dev.grantline.audit.query;

import static java.util.Comparator.comparing;

import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.State;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.rules.Link;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@code audit reach}: a namespace that could deploy to a Target, or a Release that did.
 *
 * @param type Permitted: a namespace was allowed to bind to it. Bound: a Release was bound to it
 * @param from the kind and namespace that were permitted, or the Release
 * @param binding the ReleaseBinding of a bound Release
 * @param local whether that was from the Target's own namespace, which takes no grant
 * @param sinceNotBefore with {@code untilNotBefore}, as in {@link Access}
 */
public record Reach(
    String type,
    String cluster,
    End from,
    End to,
    @Nullable String binding,
    Instant since,
    @Nullable Instant until,
    List<String> grants,
    boolean local,
    @Nullable Instant sinceNotBefore,
    @Nullable Instant untilNotBefore) {
  /** One whose start and end were both watched. */
  public Reach(
      String type,
      String cluster,
      End from,
      End to,
      @Nullable String binding,
      Instant since,
      @Nullable Instant until,
      List<String> grants,
      boolean local) {
    this(type, cluster, from, to, binding, since, until, grants, local, null, null);
  }

  private static final String RBAC =
      "Kubernetes RBAC is not covered: this says which namespaces could deploy, not which people could act in them.";

  /** Who could deploy to a Target during a window, and what was. */
  public static Answer<Reach> to(ObjectId target, Filter filter, Window window, Queries queries) {
    if (!Kind.TARGET.is(target)) {
      throw new Problem(
          "reach asks about a Target, as in Target/%s. For other kinds, use `grantline audit access --object`."
              .formatted(target.getName()));
    }
    List<String> notes = new ArrayList<>(List.of(RBAC));
    List<String> all = queries.homesOf(target, filter);
    List<String> clusters =
        all.stream().filter(cluster -> State.knows(queries.sql(), cluster, target)).toList();
    if (clusters.isEmpty()) {
      notes.add(
          "Warning: the log has never seen %s. Check its name and namespace."
              .formatted(Names.describe(target)));
      clusters = all;
    }
    List<Reach> items =
        clusters.stream()
            .flatMap(
                cluster ->
                    Stream.concat(
                        permitted(cluster, target, window, queries),
                        bound(cluster, target, window, queries)))
            .filter(reach -> filter.admitsGrants(target.getNamespace(), reach.grants()))
            .sorted(comparing(Reach::since).thenComparing(Reach::cluster))
            .toList();
    Answer<Reach> answer = queries.answer(items, filter, window, false);
    notes.addAll(answer.notes());
    return new Answer<>(items, answer.gaps(), notes);
  }

  private static Stream<Reach> permitted(
      String cluster, ObjectId target, Window window, Queries queries) {
    String own = target.getNamespace();
    String sql = "SELECT * FROM version WHERE cluster = ? AND kind = ? AND ns = ? AND name = ?";
    List<Span> versions =
        queries.sql().list(Span::read, sql, cluster, target.getKind(), own, target.getName());
    End ownBindings = End.of(Kind.RELEASE_BINDING.id(own, "")).anyName();
    End to = End.of(target);
    Stream<Access> local =
        Span.union(versions.stream()).stream()
            .filter(one -> queries.ranges().mayTouch(cluster, one, window))
            .map(span -> queries.during(span, cluster, ownBindings, to, List.of(), List.of()));
    Set<String> deploying = Set.of(Kind.RELEASE_BINDING.toString(), Kind.PROFILE.toString());
    Stream<Access> granted =
        queries
            .permissions(new Filter(List.of(cluster), own, Kind.TARGET, null, null), window)
            .items()
            .stream()
            .filter(
                permission ->
                    permission.to().equals(to.anyName())
                        && deploying.contains(permission.from().kind()));
    return Stream.concat(
        local.map(access -> permitted(access, to, true)),
        granted.map(access -> permitted(access, to, false)));
  }

  private static Reach permitted(Access access, End target, boolean local) {
    return new Reach(
        "Permitted",
        access.cluster(),
        access.from(),
        target,
        null,
        access.since(),
        access.until(),
        access.grants(),
        local,
        access.sinceNotBefore(),
        access.untilNotBefore());
  }

  private static Stream<Reach> bound(
      String cluster, ObjectId target, Window window, Queries queries) {
    record Binding(Link toTarget, ObjectId release) {}
    Map<Binding, List<Span>> versions = new LinkedHashMap<>();
    String sql =
        """
        SELECT value, since, since_seq, until, until_seq FROM link CROSS JOIN version v USING (event, cluster) JOIN event ON event.id = v.event
        WHERE v.cluster = ? AND to_kind = ? AND to_name = ? AND to_ns = ? AND v.kind = ? ORDER BY v.event""";
    Object[] values = {
      cluster,
      target.getKind(),
      target.getName(),
      target.getNamespace(),
      Kind.RELEASE_BINDING.toString()
    };
    for (var row : queries.sql().list(r -> Map.entry(State.read(r), Span.read(r)), sql, values)) {
      ObjectState object = row.getKey();
      Binding binding =
          new Binding(Link.of(object, Kind.TARGET), Link.of(object, Kind.RELEASE).to());
      versions.computeIfAbsent(binding, none -> new ArrayList<>()).add(row.getValue());
    }
    List<Reach> items = new ArrayList<>();
    versions.forEach(
        (binding, spans) -> {
          Link link = binding.toTarget();
          PermissionKey permission = PermissionKey.of(cluster, End.of(link.from()), End.of(target));
          Stream<Span> bound = Span.union(spans.stream()).stream();
          if (link.crosses()) {
            List<Span> covered = queries.covers().spans(permission);
            bound =
                bound.flatMap(span -> covered.stream().flatMap(c -> c.intersect(span).stream()));
          }
          for (Span span :
              bound.filter(one -> queries.ranges().mayTouch(cluster, one, window)).toList()) {
            items.add(
                new Reach(
                    "Bound",
                    cluster,
                    End.of(binding.release()),
                    End.of(target),
                    link.from().getName(),
                    span.began(),
                    span.ended(),
                    link.crosses()
                        ? queries
                            .covers()
                            .during(cluster, End.of(link.from()), End.of(target), span, window)
                        : List.of(),
                    !link.crosses(),
                    queries.ranges().notBefore(cluster, span.since()),
                    queries.ranges().notBefore(cluster, span.until())));
          }
        });
    return items.stream();
  }
}
