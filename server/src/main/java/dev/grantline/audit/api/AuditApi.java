package dev.grantline.audit.api;

import dev.grantline.audit.Refusal;
import dev.grantline.audit.Rounds;
import dev.grantline.audit.api.ReopeningModel.Source;
import dev.grantline.audit.fleet.Fleet;
import dev.grantline.audit.model.SharedModel;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.signin.SignIn;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Topics;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.exc.JacksonIOException;

/** Adds the HTTP API and the page to a server. Its checks do not cover the other routes. */
public final class AuditApi implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(AuditApi.class);

  private static final int REQUESTS = 64;
  private static final int STREAMS = 64;

  /** The most threads that the API takes. A server needs more, so that probes always get one. */
  public static final int THREADS = REQUESTS + STREAMS;

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
              + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
              + "require-trusted-types-for 'script'; trusted-types 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final @Nullable SignIn signIn;
  private final Semaphore requests = new Semaphore(REQUESTS);
  private final Semaphore streams = new Semaphore(STREAMS);
  private final SharedModel model = new SharedModel(() -> new ReopeningModel(this::source));
  private final Rounds<FleetRoutes.Reading> statuses = new Rounds<>(this::readFleet);
  private volatile @Nullable Source source;
  private volatile @Nullable Fleet fleet;
  private @Nullable Topics topicsOfFleet;

  /** Without a sign-in, it answers this machine alone. */
  public AuditApi(@Nullable SignIn signIn) {
    this.signIn = signIn;
  }

  /** Says where the log is. Nothing is read until somebody asks. */
  public void open(Topics topics, Path cacheDirectory) {
    source = new Source(topics, cacheDirectory);
  }

  /** Rejects questions and ends the streams, until it is opened again on repaired topics. */
  public void pause() {
    source = null;
  }

  public void addTo(RoutesConfig routes) {
    for (ApiRoute route :
        ApiRoutes.all(new FleetRoutes(() -> statuses.noOlderThan(Duration.ZERO)))) {
      routes.get(ApiRoute.BASE + route.name(), guarded(http -> serve(route, http)));
    }
    routes.get(
        ApiRoute.BASE + "openapi.json",
        guarded(http -> ApiRequest.json(http, StaticFiles.openApi())));
    routes.get(
        "/api/<rest>",
        guarded(
            http -> {
              throw Refusal.notFound("There is no such route. /api/v1/openapi.json lists them.");
            }));
    routes.get("/", guarded(http -> StaticFiles.page(http, "index.html")));
    routes.get("/page/{file}", guarded(http -> StaticFiles.page(http, http.pathParam("file"))));
  }

  private void serve(ApiRoute route, Context http) throws IOException, InterruptedException {
    Semaphore room = route.equals(WatchStreamHandler.ROUTE) ? streams : requests;
    if (!room.tryAcquire()) {
      throw Refusal.unavailable("This server is busy. Try again, or add a replica of `serve`.");
    }
    try {
      Source atStart = source;
      BooleanSupplier sameTopics = () -> Objects.equals(atStart, source);
      route.handler().handle(new ApiRequest(http, route.parameters(), signIn, model, sameTopics));
    } finally {
      room.release();
    }
  }

  private Handler guarded(Handler handler) {
    return http -> {
      HEADERS.forEach(http::header);
      try {
        if (signIn == null) {
          LoopbackOnlyGuard.require(
              http.req().getRemoteAddr(), http.req().getLocalAddr(), http.header("Host"));
        }
        handler.handle(http);
      } catch (IOException | UncheckedIOException | JacksonIOException | InterruptedException e) {
        logger.debug("{} was cut short", http.path(), e);
        abort(http, e);
      } catch (Refusal e) {
        fail(http, e.status(), e);
      } catch (Sql.Failure e) {
        fail(http, 503, BackendFailure.of(e));
      } catch (Problem e) {
        fail(http, 400, e);
      } catch (RuntimeException e) {
        logger.error("{} failed. This is a bug.", Names.inert(http.path()), e);
        fail(http, 500, new Problem("This is a bug. Please report it with Grantline's log."));
      }
    };
  }

  private static void fail(Context http, int status, Problem problem) {
    if (http.res().containsHeader("Content-Disposition") || http.res().isCommitted()) {
      abort(http, problem);
      return;
    }
    if (status == 401) {
      http.header("WWW-Authenticate", "Bearer");
    }
    ApiRequest.json(http.status(status), Map.of("error", String.valueOf(problem.getMessage())));
  }

  /** Breaks the connection, so that half a download does not look like a whole one. */
  private static void abort(Context http, Exception cause) {
    ServletContextRequest.getServletContextRequest(http.req()).getServletChannel().abort(cause);
  }

  private Source source() {
    Source known = source;
    if (known == null) {
      throw Refusal.unavailable("Grantline is starting. Try again.");
    }
    return known;
  }

  private FleetRoutes.Reading readFleet() {
    Instant began = Instant.now();
    try {
      Fleet current = fleet;
      Topics topics = source().topics();
      if (current == null || !topics.equals(topicsOfFleet)) {
        Optional.ofNullable(current).ifPresent(Fleet::close);
        current = new Fleet(topics);
        topicsOfFleet = topics;
        fleet = current;
      }
      return new FleetRoutes.Reading(
          began, current.status(Clock.systemUTC()), current.heldTemplates());
    } catch (Problem e) {
      throw BackendFailure.of(e);
    }
  }

  @Override
  public void close() {
    Optional.ofNullable(signIn).ifPresent(SignIn::close);
    Optional.ofNullable(fleet).ifPresent(Fleet::close);
    model.close();
  }
}
