package dev.grantline.cli.faults;

import static dev.grantline.cli.faults.IncompressibleText.HUGE;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.kube.ApiFailure;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The most extreme objects that an API server stores, and what must become of each. */
final class ExtremeObjects {
  /** Creates one extreme object, with whatever it takes to show that it was understood. */
  record Attempt(String name, Runnable action) {}

  private static final int ETCD_LIMIT = 1_572_864;
  private static final int MEGABYTE = 1_000_000;

  /** A slash, percent signs, a NUL, an emoji and a line break, as JSON spells them. */
  private static final String ODD = "a/b%2F%\\u0000\\ud83d\\ude00\\n../";

  private static final Map<Kind, String> FREE_FORM =
      Map.of(
          Kind.RELEASE, "/spec/values",
          Kind.TARGET, "/spec/userdata",
          Kind.PROFILE, "/spec/userdata",
          Kind.COMPONENT_VERSION, "/spec/resources",
          Kind.RENDER_TASK, "/spec/release");
  private static final Map<Kind, String> REFERENCE =
      Map.of(
          Kind.RELEASE, "/spec/componentVersionRef",
          Kind.TARGET, "/spec/renderRegistryRef",
          Kind.RELEASE_BINDING, "/spec/targetRef",
          Kind.REGISTRY_BINDING, "/spec/targetRef",
          Kind.RENDER_ARTIFACT, "/spec/registryRef");
  private static final List<Kind> WITH_STATUS =
      List.of(Kind.RELEASE, Kind.TARGET, Kind.PROFILE, Kind.RELEASE_BINDING, Kind.REGISTRY_BINDING);

  private final TestCluster plain;
  private final RawApiClient hub;
  private final ExpectedOutcome aftermath;
  private final ExtremeTenant tenant;
  private final Random random;
  private final IncompressibleText noise;
  private final boolean thorough;
  private final List<Attempt> attempts = new ArrayList<>();
  private final List<ObjectId> overLong = new ArrayList<>();

  /**
   * Plans the attempts.
   *
   * @param thorough whether each extreme is tried on every kind that it fits, and not just on one
   */
  ExtremeObjects(
      TestCluster plain, RawApiClient hub, ExpectedOutcome aftermath, long seed, boolean thorough) {
    this.plain = plain;
    this.hub = hub;
    this.aftermath = aftermath;
    this.tenant = new ExtremeTenant(plain, hub, aftermath);
    this.random = new Random(seed);
    this.noise = new IncompressibleText(random);
    this.thorough = thorough;
    planContent();
    planMetadata();
    planNames();
    plan("a grant to long namespaces", () -> grant(10_500, n -> noise.name(63), List.of()));
    plan("a huge selector", this::hugeSelector);
    plan("forged bindings", this::forgedBindings);
    plan("forged generated grants", this::forgedGrants);
    if (thorough) {
      // Each of these adds thousands of records to the trail.
      plan(
          "a grant of every kind to 19,000 namespaces",
          () -> grant(19_000, n -> "t" + n, Kind.SOLAR));
      plan("a huge template, namespace and RoleBinding", this::hugeTemplate);
    }
    Collections.shuffle(attempts, random);
  }

  List<Attempt> attempts() {
    return attempts;
  }

  ExtremeTenant tenant() {
    return tenant;
  }

  /** The objects so far that hold text too long to be kept. */
  List<ObjectId> overLong() {
    return overLong;
  }

  private void planContent() {
    List<Kind> kinds = FREE_FORM.keySet().stream().sorted().toList();
    plan("values 600 deep", kinds, kind -> content(kind, noise.nested(600)));
    plan("values 9,000 deep", kinds, kind -> content(kind, noise.nested(9_000)));
    plan("huge values", kinds, kind -> content(kind, quoted(noise.text(HUGE))));
    plan("huge numbers, keys and escapes", kinds, kind -> content(kind, awkwardJson()));
    plan("no room for a status", List.of(Kind.RELEASE, Kind.TARGET), this::full);
    plan("a huge status", WITH_STATUS, this::hugeStatus);
  }

  private void planMetadata() {
    List<Kind> butTargets = Kind.SOLAR.stream().filter(kind -> kind != Kind.TARGET).toList();
    plan("huge labels", butTargets, kind -> tenant.create(labelled(tenant.draft(kind, "labels"))));
    plan("a Target to be selected by one of its huge labels", this::selectableTarget);
    plan("huge annotations and managedFields", Kind.SOLAR, this::annotated);
  }

  private void planNames() {
    List<Kind> referrers = ExtremeTenant.REFERRERS;
    plan("a huge name", referrers, kind -> overLong.add(named(kind, noise.name(MEGABYTE))));
    plan("a huge namespace", referrers, kind -> overLong.add(into(kind, noise.name(MEGABYTE))));
    plan("a huge owner", WITH_STATUS, kind -> owned(kind, noise.name(MEGABYTE)));
    plan("a huge uniqueName", () -> overLong.add(uniquelyNamed(noise.name(MEGABYTE))));
    plan(
        "odd names",
        referrers,
        kind -> {
          named(kind, ODD);
          into(kind, ODD);
          owned(kind, ODD);
          uniquelyNamed(ODD);
        });
  }

  private void plan(String name, Runnable action) {
    attempts.add(new Attempt(name, action));
  }

  private void plan(String name, List<Kind> kinds, Consumer<Kind> action) {
    for (Kind kind : thorough ? kinds : List.of(kinds.get(random.nextInt(kinds.size())))) {
      plan(name + " in a " + kind, () -> action.accept(kind));
    }
  }

  private void content(Kind kind, String json) {
    tenant.create(tenant.draft(kind, "content").withRaw(FREE_FORM.get(kind), json));
  }

  private String awkwardJson() {
    return "{\"numbers\":[1.7e308,-9223372036854775808,5e-324,1e20,0.%s],\"%s\":1,\"%s\":\"%s\",\"keys\":%s}"
        .formatted(
            "3".repeat(2_000),
            noise.text(200_000),
            ODD,
            (ODD + "<\\\"\\\\\\u2028").repeat(5_000),
            IncompressibleText.map(5_000, n -> quoted(noise.text(12)) + ":" + n));
  }

  /** Shrinks an object, by less than a status takes, until etcd accepts it. */
  private void full(Kind kind) {
    ObjectDraft draft = tenant.draft(kind, "full");
    String text = noise.text(ETCD_LIMIT);
    for (int length = ETCD_LIMIT - 500; ; length -= 100) {
      try {
        tenant.create(draft.withRaw(FREE_FORM.get(kind), quoted(text.substring(0, length))));
        aftermath.withoutStatus(draft.id());
        return;
      } catch (ApiFailure refused) {
        assertThat(refused).hasMessageContaining("too large");
      }
    }
  }

  /** It takes the place of Grantline's condition, which must come back beside the others. */
  private void hugeStatus(Kind kind) {
    int others = 1_300;
    ObjectDraft draft = tenant.draft(kind, "status");
    ObjectId id = tenant.create(draft);
    hub.patchStatus(
        draft.withRaw(
            "/status/conditions",
            IncompressibleText.list(
                others,
                n ->
                    "{\"type\":\"Other%d\",\"status\":\"True\",\"reason\":\"Other\",\"message\":\"%s\"}"
                        .formatted(n, noise.text(1_000)))));
    eventually(() -> assertThat(hub.get(id).reasons().size()).isGreaterThan(others));
    assertThat(Collections.frequency(hub.get(id).reasons(), "Other")).isEqualTo(others);
  }

  private ObjectDraft labelled(ObjectDraft draft) {
    for (int bytes = 0; bytes < HUGE; bytes += 386) {
      draft.label(noise.labelKey(), noise.text(63));
    }
    return draft;
  }

  private void selectableTarget() {
    String key = noise.labelKey();
    tenant.create(labelled(tenant.draft(Kind.TARGET, "labels")).label(key, "chosen"));
    ObjectDraft profile =
        tenant
            .draft(Kind.PROFILE, "by-label")
            .with("/spec/targetSelector", "{matchLabels: {'%s': 'chosen'}}".formatted(key));
    awaitMatches(tenant.create(profile), 1);
  }

  private void annotated(Kind kind) {
    String fields =
        """
        [{"manager": "other", "operation": "Update", "apiVersion": "%s", "fieldsType": "FieldsV1",
          "time": "2026-01-01T00:00:00Z", "fieldsV1": {"f:spec": %s, "f:deep": %s}}]
        """
            .formatted(
                Kind.API_VERSION,
                IncompressibleText.map(4_000, n -> quoted("f:" + noise.text(200)) + ":{}"),
                "{\"f:a\":".repeat(600) + "{}" + "}".repeat(600));
    tenant.create(
        tenant
            .draft(kind, "annotated")
            .withRaw("/metadata/annotations/note", quoted(noise.text(260_000)))
            .withRaw("/metadata/managedFields", fields));
  }

  private ObjectId named(Kind kind, String name) {
    return tenant.create(
        tenant.draft(kind, "named").withRaw(REFERENCE.get(kind) + "/name", quoted(name)));
  }

  private ObjectId into(Kind kind, String namespace) {
    return tenant.createRefused(
        tenant.draft(kind, "into").withRaw(REFERENCE.get(kind) + "/namespace", quoted(namespace)));
  }

  private ObjectId owned(Kind kind, String owner) {
    return tenant.create(
        tenant.draft(kind, "owned").controlledBy(Kind.PROFILE.id("", owner), "no-such-uid"));
  }

  private ObjectId uniquelyNamed(String name) {
    return tenant.create(
        tenant.draft(Kind.RELEASE, "unique").withRaw("/spec/uniqueName", quoted(name)));
  }

  /** Its last entry is all that lets a Release of the tenant resolve. */
  private void grant(int entries, IntFunction<String> namespaces, List<Kind> alsoTo) {
    String catalog = plain.namespace("catalog");
    ObjectId version = hub.create(SolarObjects.componentVersion(catalog, "v1"));
    ObjectId grant =
        hub.create(
            new ObjectDraft(Kind.REFERENCE_GRANT, catalog, "wide")
                .withRaw(
                    "/spec/from",
                    from(
                        entries,
                        "Release",
                        n -> n == entries - 1 ? tenant.namespace() : namespaces.apply(n)))
                .withRaw(
                    "/spec/to",
                    ExtremeTenant.to(
                        Stream.concat(alsoTo.stream(), Stream.of(Kind.COMPONENT_VERSION))
                            .distinct()
                            .toList())));
    aftermath.awaitLogged(grant);
    plain.await(
        hub.create(SolarObjects.release(tenant.namespace(), catalog, version)),
        "ComponentVersionResolved",
        "Resolved");
  }

  /** Every Target meets all terms but the last. */
  private void hugeSelector() {
    String fleet = plain.namespace("fleet");
    ObjectId registry = hub.create(SolarObjects.registry(fleet, "charts"));
    IntStream.range(0, thorough ? 400 : 200)
        .parallel()
        .forEach(
            n -> hub.create(SolarObjects.target(fleet, "t" + n, registry).label("site", "s" + n)));
    int terms = 200;
    String selector =
        IncompressibleText.list(
            terms,
            n ->
                n == terms - 1
                    ? "{\"key\":\"site\",\"operator\":\"In\",\"values\":[\"s1\",\"s7\",\"s99\"]}"
                    : "{\"key\":\"%s\",\"operator\":\"NotIn\",\"values\":%s}"
                        .formatted(
                            noise.text(30),
                            IncompressibleText.list(200, v -> quoted(noise.text(31)))));
    awaitMatches(
        hub.create(
            SolarObjects.profile(fleet, "picky", Kind.RELEASE.id(fleet, "app"))
                .withRaw("/spec/targetSelector/matchExpressions", selector)),
        3);
  }

  /** Together they are larger than a record. All but one must be deleted. */
  private void forgedBindings() {
    String forger = plain.namespace("forger");
    ObjectId release = Kind.RELEASE.id(forger, "app");
    ObjectId target =
        hub.create(SolarObjects.target(forger, "only", Kind.REGISTRY.id(forger, "charts")));
    ObjectId profile = hub.create(SolarObjects.profile(forger, "all", release));
    String uid = plain.get(profile).at("/metadata/uid");
    int copies = thorough ? 400 : 20;
    for (int n = 0; n < copies; n++) {
      ObjectDraft binding =
          SolarObjects.releaseBinding("copy-" + n, release, target).controlledBy(profile, uid);
      for (int bytes = 0; bytes < HUGE / copies; bytes += 386) {
        binding.label(noise.labelKey(), noise.text(63));
      }
      hub.create(binding);
    }
    eventually(() -> assertThat(plain.list(Kind.RELEASE_BINDING, forger).size()).isOne());
  }

  /** They claim to be one template's for one tenant, and together are larger than a record. */
  private void forgedGrants() {
    for (int n = 0; n < (thorough ? 40 : 4); n++) {
      tenant.create(
          tenant
              .draft(Kind.REFERENCE_GRANT, "forged")
              .label(Names.MANAGED_BY, Names.GRANTLINE)
              .label(Names.TEMPLATE, "forged")
              .label(Names.TENANT, tenant.namespace())
              .withRaw("/spec/from", from(thorough ? 400 : 4_000, "Typo", e -> noise.name(63))));
    }
  }

  private void hugeTemplate() {
    String team = "team-" + noise.name(8);
    hub.create(labelled(new ObjectDraft(Kind.NAMESPACE, "", team)));
    hub.create(
        new ObjectDraft(Kind.ROLE_BINDING, team, "forged")
            .label(Names.TEMPLATE, "forged")
            .label(Names.TENANT, team)
            .with("/roleRef", "{kind: 'ClusterRole', name: 'view'}")
            .withRaw(
                "/subjects",
                IncompressibleText.list(
                    5_000,
                    n -> "{\"kind\":\"Group\",\"name\":\"%s\"}".formatted(noise.text(200)))));
    String grant = "{\"name\":\"grant-%d\",\"from\":%s,\"to\":[{\"kind\":\"ComponentVersion\"}]}";
    int grants = random.nextBoolean() ? 64 : 1;
    ObjectId template =
        hub.create(
            new ObjectDraft(Kind.GRANT_TEMPLATE, "", "huge")
                .withRaw(
                    "/spec/tenants/names",
                    IncompressibleText.list(5_000, n -> quoted(n == 0 ? team : noise.name(63))))
                .withRaw(
                    "/spec/grants",
                    IncompressibleText.list(
                        grants,
                        n ->
                            grant.formatted(
                                n, from(7_500 / grants, "Release", e -> noise.name(63)))))
                .with(
                    "/spec/roleBindings",
                    "[{name: 'members', clusterRole: 'view', group: '${tenant}-members'}]"));
    eventually(
        () -> {
          StoredObject stored = hub.get(template);
          assertThat(stored.reason("Ready"))
              .as("%s", stored.condition("Ready"))
              .isEqualTo("Generated");
        });
  }

  private void awaitMatches(ObjectId profile, int targets) {
    eventually(
        () ->
            assertThat(hub.get(profile).json().at("/status/matchedTargets").asInt(0))
                .as("matches of %s", Names.describe(profile))
                .isEqualTo(targets));
  }

  private static String from(int entries, String kind, IntFunction<String> namespaces) {
    return IncompressibleText.list(
        entries,
        n ->
            "{\"group\":\"%s\",\"kind\":\"%s\",\"namespace\":\"%s\"}"
                .formatted(Kind.GROUP, kind, namespaces.apply(n)));
  }

  private static String quoted(String text) {
    return '"' + text + '"';
  }
}
