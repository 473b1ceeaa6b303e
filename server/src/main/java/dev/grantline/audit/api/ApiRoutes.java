package dev.grantline.audit.api;

import com.google.common.collect.Lists;
import dev.grantline.audit.Json;
import dev.grantline.audit.Refusal;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Holdings;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.question.Question;
import dev.grantline.schemas.Times;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every route that needs sign-in. */
final class ApiRoutes {
  private static final Duration STALE_AFTER = Duration.ofMinutes(5);

  private ApiRoutes() {}

  static List<ApiRoute> all(FleetRoutes fleet) {
    List<ApiRoute> routes = new ArrayList<>(fleet.routes());
    Question.ALL.forEach(question -> routes.add(QuestionHandler.route(question)));
    routes.add(WatchStreamHandler.ROUTE);
    routes.add(ReviewHandler.ROUTE);
    routes.add(
        new ApiRoute("inventory", List.of("cluster", "stale-after", "api"), ApiRoutes::inventory));
    routes.add(
        new ApiRoute(
            "whoami",
            List.of(),
            request -> request.json(Identity.of(request, request.sightOnly()))));
    return routes;
  }

  /** Sends only whole clusters: a gate that saw a part would pass changes that break the rest. */
  private static void inventory(ApiRequest request) throws IOException {
    String given = request.terms().text("stale-after");
    Duration staleAfter = given == null ? STALE_AFTER : Times.duration(given);
    Set<ApiFamily> families = request.terms().families();
    request.catchUp(Duration.ZERO);
    request.awaitHeartbeats(request.terms().now().minus(staleAfter));
    Sight sight = request.sight();
    if (!sight.fleet() && sight.clusters().isEmpty()) {
      throw Refusal.forbidden(
          "The inventory is whole clusters. It takes the right to list referencegrants in all namespaces, or the role grantline-auditor.");
    }
    List<ClusterLog> clusters =
        request
            .read(sight, queries -> Holdings.holders(queries.sql(), request.terms().clusters()))
            .stream()
            .filter(cluster -> sight.seesAll(cluster.name()))
            .toList();
    // Read as it is written, so that one cluster at a time is in memory.
    List<EncodedInventory> items =
        Lists.transform(
            clusters,
            cluster ->
                request.read(
                    sight,
                    queries ->
                        EncodedInventory.of(
                            Holdings.of(queries.sql(), cluster, staleAfter, families))));
    Json.MAPPER.writeValue(
        request.http().contentType("application/json").res().getOutputStream(),
        Map.of("items", items, "notes", ApiRequest.notes(List.of(), sight)));
  }
}
