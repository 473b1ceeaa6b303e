package dev.grantline.sink;

import static java.util.Comparator.comparing;

import dev.grantline.kube.Api;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A dry run of the sink: the writes that it would make now.
 *
 * @param current false if no bridge and topology showed the desired state to be fresh, so that a
 *     sink would wait for them first
 */
public record Plan(List<Step> steps, boolean current) {
  private static final Duration PATIENCE = Duration.ofSeconds(6);

  /**
   * One write.
   *
   * @param needs the least mode in which a sink makes it
   */
  public record Step(ObjectId object, String action, String detail, WriteMode needs) {}

  public static Plan of(Topics topics, String cluster, Api api, WriteMode mode, InstantSource clock)
      throws InterruptedException {
    Source source = api.source();
    requireFedBy(source, topics, cluster);
    Discovery.of(api).require(Sink.KINDS);
    TrackedObjects objects = new TrackedObjects();
    for (Kind kind : Sink.KINDS) {
      list(api, kind, objects);
    }
    DesiredCollector collector = new DesiredCollector(objects, mode);
    FreshnessTracker freshness = new FreshnessTracker(System::nanoTime);
    long ticket = freshness.ticket();
    try (DesiredStateConsumer consumer =
        new DesiredStateConsumer(topics, cluster, source, freshness, collector)) {
      for (long since = System.nanoTime();
          !freshness.hasPassed(ticket) && System.nanoTime() - since < PATIENCE.toNanos(); ) {
        since = consumer.hasReadBacklog() ? since : System.nanoTime();
        consumer.poll(Duration.ofMillis(100));
      }
    }
    List<RankedStep> steps = new ArrayList<>();
    for (Kind kind : collector.kinds) {
      if (!Sink.KINDS.contains(kind) && !objects.all(kind).isEmpty()) {
        list(api, kind, objects);
      }
      objects.all(kind).forEach(entry -> addSteps(entry.open(), clock.instant(), steps));
    }
    steps.sort(
        comparing(RankedStep::urgency)
            .thenComparing(ranked -> Keys.of(ranked.step().object()))
            .thenComparing(ranked -> ranked.step().action()));
    return new Plan(steps.stream().map(RankedStep::step).toList(), freshness.hasPassed(ticket));
  }

  private record RankedStep(ApiWrite.Urgency urgency, Step step) {}

  private static void addSteps(
      TrackedObject.Contents contents, Instant now, List<RankedStep> steps) {
    for (Aspect aspect : TrackedObject.ASPECTS) {
      Desired desired = contents.desired(aspect);
      ApiWrite write =
          desired == null ? null : WritePlanner.decide(desired.getBody(), contents.observed(), now);
      if (write != null) {
        steps.add(new RankedStep(write.urgency(), step(write)));
      }
    }
  }

  private static void list(Api api, Kind kind, TrackedObjects objects) throws InterruptedException {
    api.list(
        Api.path(kind),
        FieldAllowList.withStatus(kind),
        object -> {
          TrackedObject tracked = objects.entry(kind, Normaliser.idOf(kind, object));
          tracked.open().observe(ObservedObject.of(kind, object));
        });
  }

  private static void requireFedBy(Source source, Topics topics, String cluster) {
    Head head = Checkpoints.head(topics, cluster);
    if (head == null) {
      throw new Problem(
          "There is no log of %s yet. Start `grantline run --write none` for it first."
              .formatted(cluster));
    }
    if (!Objects.equals(source, head.getSource())) {
      throw new Problem(
          "The log of %s is not fed by this cluster, so no sink would write to it. Check --cluster."
              .formatted(cluster));
    }
  }

  private static Step step(ApiWrite write) {
    if (write instanceof ApiWrite.SetStatus status) {
      return new Step(write.id(), "status", String.join(", ", status.changes()), WriteMode.STATUS);
    }
    if (write instanceof ApiWrite.CreateBinding create) {
      String detail =
          "binds Release %s to %s"
              .formatted(
                  create.binding().getRelease(), Names.describe(create.binding().getTarget()));
      return new Step(write.id(), "create", detail, WriteMode.ALL);
    }
    if (write instanceof ApiWrite.SetRelease change) {
      return new Step(write.id(), "update", "releaseRef=" + change.release(), WriteMode.ALL);
    }
    if (write instanceof ApiWrite.Generate generate) {
      Tenancy tenancy = Tenancy.of(generate.desired().getLabels()).orElseThrow();
      String detail =
          "from GrantTemplate %s for %s".formatted(tenancy.template(), tenancy.tenant());
      if (generate.desired().getSpec() instanceof RoleBindingSpec binding) {
        detail += ", given --bind-role " + binding.getClusterRole();
      }
      return new Step(write.id(), write.creates() ? "create" : "update", detail, WriteMode.ALL);
    }
    String why =
        switch (((ApiWrite.Delete) write).reason()) {
          case NOT_GRANTED -> "no grant lets its Profile see the Target";
          case TARGET_GONE -> "its Target is gone";
          case NOT_SELECTED -> "its Profile no longer selects the Target";
          case PROFILE_DELETED -> "its Profile was deleted";
          case DUPLICATE -> "its Profile has another binding to the Target";
          case TENANT_GONE -> "its tenant's namespace was deleted";
          case NOT_CONSENTING -> "its namespace does not accept generated grants";
          case NOT_YIELDED -> "its GrantTemplate no longer yields it";
          case TEMPLATE_DELETED -> "its GrantTemplate was deleted";
        };
    return new Step(write.id(), "delete", why, WriteMode.ALL);
  }

  private static final class DesiredCollector implements DesiredStateConsumer.Listener {
    private final TrackedObjects objects;
    private final WriteMode mode;
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);

    DesiredCollector(TrackedObjects objects, WriteMode mode) {
      this.objects = objects;
      this.mode = mode;
    }

    @Override
    public void desire(Aspect aspect, ObjectId object, @Nullable Desired next) {
      Kind kind = Kind.of(object).orElse(null);
      if (kind != null && mode.allows(aspect)) {
        kinds.add(kind);
        TrackedObject entry = objects.entry(kind, object);
        entry.open().desire(aspect, next);
        objects.dropIfEmpty(entry);
      }
    }
  }
}
