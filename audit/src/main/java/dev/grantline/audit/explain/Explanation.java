package dev.grantline.audit.explain;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.grantline.audit.Refusal;
import dev.grantline.audit.model.State;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Decision;
import dev.grantline.audit.query.Decisions;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Window;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code explain}: why one object has its status, in one cluster at one time.
 *
 * @param conditions what the rules say of it
 * @param hops the references that lead there, in reading order
 * @param nearMisses grants and objects that almost do what is wanted
 * @param fix the smallest grants that would permit what is refused, as YAML; null if nothing is
 * @param decision the latest change to a grant that caused a refusal, or if nothing is refused, the
 *     latest behind any of the references; for a grant, its own last change
 * @param advice what to know before applying the fix
 */
public record Explanation(
    String cluster,
    End object,
    boolean exists,
    List<Status> conditions,
    List<Hop> hops,
    List<String> nearMisses,
    @Nullable String fix,
    @JsonUnwrapped Decision decision,
    List<String> advice) {
  /** A server of format 1 sends no advice. */
  public Explanation {
    advice = requireNonNullElse(advice, List.of());
  }

  /** One without advice. */
  public Explanation(
      String cluster,
      End object,
      boolean exists,
      List<Status> conditions,
      List<Hop> hops,
      List<String> nearMisses,
      @Nullable String fix,
      Decision decision) {
    this(cluster, object, exists, conditions, hops, nearMisses, fix, decision, List.of());
  }

  private static final String SEVERAL_CLUSTERS =
      "Warning: the object is in several clusters, and a fix is for one of them. Choose it with --cluster before you apply anything.";
  private static final String SEVERAL_GRANTS =
      "Warning: the fix is several grants, and some refusals may be meant. Apply only those that you want.";

  /** A condition, as the object shows it. */
  public record Status(String type, String status, String reason, String message) {}

  /**
   * One reference that was followed.
   *
   * @param depth 0 for a reference from or to the object itself
   */
  public record Hop(
      int depth,
      End from,
      End to,
      boolean permitted,
      List<String> grants,
      String finding,
      @JsonUnwrapped Decision decision) {}

  /** One explanation for each cluster that has ever had the object. */
  public static Answer<Explanation> of(ObjectId id, Filter filter, Window window, Queries queries) {
    List<Explanation> items =
        queries.homesOf(id, filter).stream()
            .flatMap(
                cluster ->
                    meantBy(id)
                        .filter(meant -> State.knows(queries.sql(), cluster, meant))
                        .map(
                            meant ->
                                new ObjectExplainer(
                                        new State(queries.sql(), cluster, window.end()),
                                        queries.latest(cluster),
                                        new Decisions(queries, cluster, window.end()),
                                        namespace -> queries.sight().sees(cluster, namespace))
                                    .explain(cluster, meant)))
            .toList();
    if (items.isEmpty()) {
      throw Refusal.notFound(
          "The log has never seen %s. Check its name and -n, and with `grantline status` that its cluster is in sync."
              .formatted(Names.describe(id)));
    }
    Filter concerned =
        new Filter(
            items.stream().map(Explanation::cluster).toList(),
            null,
            Kind.of(id).orElse(null),
            null,
            null);
    long grants =
        items.stream()
            .flatMap(item -> Stream.ofNullable(item.fix()))
            .flatMap(String::lines)
            .filter(line -> line.startsWith("kind: "))
            .count();
    List<String> notes = new ArrayList<>();
    if (grants > 1) {
      notes.add(SEVERAL_GRANTS);
    }
    if (grants > 0 && items.size() > 1) {
      notes.add(SEVERAL_CLUSTERS);
    }
    return new Answer<>(
        items,
        queries.gaps(concerned, window, Kind.RENDER_ARTIFACT.is(id) || Kind.REGISTRY.is(id)),
        notes);
  }

  /** ReferenceGrant without a group means a grant of any family. */
  private static Stream<ObjectId> meantBy(ObjectId id) {
    return Kind.REFERENCE_GRANT.is(id)
        ? ApiFamily.ALL.stream().map(family -> family.grant().id(id.getNamespace(), id.getName()))
        : Stream.of(id);
  }
}
