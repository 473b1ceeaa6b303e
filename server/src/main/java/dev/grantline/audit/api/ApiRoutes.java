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
import dev.grantline.schemas.internal.ApiFamily;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every route that needs sign-in, and the handlers of those that are not a {@link Question}. */
final class ApiRoutes {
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

  private ApiRoutes() {}

  static List<ApiRoute> all(Supplier<List<ClusterStatus>> fleet) {
    return Stream.concat(
            Question.ALL.stream().map(question -> QuestionHandler.route(question)),
            Stream.of(
                WatchStreamHandler.ROUTE,
                new ApiRoute(
                    "status",
                    List.of("cluster", "zone", "format"),
                    request -> status(request, fleet)),
                new ApiRoute(
                    "inventory", List.of("cluster", "stale-after", "api"), ApiRoutes::inventory),
                new ApiRoute("whoami", List.of(), ApiRoutes::whoami)))
        .toList();
  }

  private static void status(ApiRequest request, Supplier<List<ClusterStatus>> fleet)
      throws IOException {
    boolean csv = CsvDownload.isWanted(request);
    List<String> asked = request.terms().clusters();
    Sight sight = sightOnly(request);
    List<ClusterStatus> visible =
        fleet.get().stream().filter(status -> sight.seesAny(status.cluster())).toList();
    Names.requireKnownClusters(asked, visible.stream().map(ClusterStatus::cluster).toList());
    Window now = Window.at(null, request.terms().now());
    List<ClusterStatus> items =
        visible.stream()
            .filter(status -> asked.isEmpty() || asked.contains(status.cluster()))
            .map(
                status ->
                    sight.seesAll(status.cluster())
                        ? status
                        : status.inPart(
                            request.read(
                                sight, queries -> Refused.count(status.cluster(), now, queries)),
                            namespace -> sight.sees(status.cluster(), namespace)))
            .toList();
    if (csv) {
      new CsvDownload<>(request, "status", Columns.STATUS).add(items);
    } else {
      request.json(Map.of("items", items));
    }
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

  private static void whoami(ApiRequest request) {
    Sight sight = sightOnly(request);
    request.json(
        new Identity(
            request.caller().map(SignIn.Caller::name).orElse(null),
            sight.fleet(),
            sight.clusters(),
            sight.namespaces()));
  }

  /** What the caller may see. Only a signed-in caller needs a catch-up to find that out. */
  private static Sight sightOnly(ApiRequest request) {
    if (request.caller().isPresent()) {
      request.catchUp(Duration.ZERO);
    }
    return request.sight();
  }
}
