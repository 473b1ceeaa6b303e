package dev.grantline.audit.api;

import com.google.common.collect.Lists;
import dev.grantline.audit.Json;
import dev.grantline.audit.Refusal;
import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Holdings;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.signin.SignIn;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Times;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every route that needs sign-in, and the handlers of those that are not a {@link Question}. */
final class Routes {
  private static final Duration STALE_AFTER = Duration.ofMinutes(5);

  /**
   * A caller, and what it sees.
   *
   * @param user null without sign-in
   */
  record Identity(
      @Nullable String user,
      boolean fleet,
      Set<String> clusters,
      Map<String, Set<String>> namespaces) {}

  private Routes() {}

  static List<Route> all(Supplier<List<ClusterStatus>> fleet) {
    return Stream.concat(
            Question.ALL.stream().map(question -> Answering.route(question)),
            Stream.of(
                Watching.ROUTE,
                new Route(
                    "status", List.of("cluster", "zone", "format"), call -> status(call, fleet)),
                new Route("inventory", List.of("cluster", "stale-after"), Routes::inventory),
                new Route("whoami", List.of(), Routes::whoami)))
        .toList();
  }

  private static void status(Call call, Supplier<List<ClusterStatus>> fleet) throws IOException {
    boolean csv = Download.isWanted(call);
    List<String> asked = call.terms().clusters();
    Sight sight = sightOnly(call);
    List<ClusterStatus> visible =
        fleet.get().stream().filter(status -> sight.seesAny(status.cluster())).toList();
    Names.requireKnownClusters(asked, visible.stream().map(ClusterStatus::cluster).toList());
    Window now = Window.at(null, call.terms().now());
    List<ClusterStatus> items =
        visible.stream()
            .filter(status -> asked.isEmpty() || asked.contains(status.cluster()))
            .map(
                status ->
                    sight.seesAll(status.cluster())
                        ? status
                        : status.inPart(
                            call.read(
                                sight, queries -> Refused.count(status.cluster(), now, queries)),
                            namespace -> sight.sees(status.cluster(), namespace)))
            .toList();
    if (csv) {
      new Download<>(call, "status", Columns.STATUS).add(items);
    } else {
      call.json(Map.of("items", items));
    }
  }

  /** Sends only whole clusters: a gate that saw a part would pass changes that break the rest. */
  private static void inventory(Call call) throws IOException {
    String given = call.terms().text("stale-after");
    Duration staleAfter = given == null ? STALE_AFTER : Times.duration(given);
    call.catchUp(Duration.ZERO);
    call.awaitHeartbeats(call.terms().now().minus(staleAfter));
    Sight sight = call.sight();
    if (!sight.fleet() && sight.clusters().isEmpty()) {
      throw Refusal.forbidden(
          "The inventory is whole clusters. It takes the right to list referencegrants in all namespaces, or the role grantline-auditor.");
    }
    List<ClusterLog> clusters =
        call
            .read(sight, queries -> Holdings.holders(queries.sql(), call.terms().clusters()))
            .stream()
            .filter(cluster -> sight.seesAll(cluster.name()))
            .toList();
    // Read as it is written, so that one cluster at a time is in memory.
    List<PackedHoldings> items =
        Lists.transform(
            clusters,
            cluster ->
                call.read(
                    sight,
                    queries -> PackedHoldings.of(Holdings.of(queries.sql(), cluster, staleAfter))));
    Json.MAPPER.writeValue(
        call.http().contentType("application/json").res().getOutputStream(),
        Map.of("items", items, "notes", Call.notes(List.of(), sight)));
  }

  private static void whoami(Call call) {
    Sight sight = sightOnly(call);
    call.json(
        new Identity(
            call.caller().map(SignIn.Caller::name).orElse(null),
            sight.fleet(),
            sight.clusters(),
            sight.namespaces()));
  }

  /** What the caller may see. Only a signed-in caller needs a catch-up to find that out. */
  private static Sight sightOnly(Call call) {
    if (call.caller().isPresent()) {
      call.catchUp(Duration.ZERO);
    }
    return call.sight();
  }
}
