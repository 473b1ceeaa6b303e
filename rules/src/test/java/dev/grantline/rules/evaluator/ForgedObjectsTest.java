package dev.grantline.rules.evaluator;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.TemplateObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A verdict reads only some of the objects that a tenant can forge, and still ends up right. */
class ForgedObjectsTest {
  private final RecordedResults results = new RecordedResults();
  private final Replay replay = Replay.whole(results);
  private final ChainedLog log = new ChainedLog("hub", entry -> replay.apply(entry.logged()));

  @Test
  void ofHundredsOfDuplicateBindingsOnlyTheOldestStays() {
    ObjectDraft owner = profile("team/p", "app");
    Map<ObjectId, ObjectDraft> bindings = new HashMap<>();
    for (int n = 0; n < 250; n++) {
      ObjectDraft binding =
          releaseBinding("team/b" + n, "t", "app")
              .ownedBy(owner)
              .created(Instant.ofEpochSecond(Math.abs(n - 99)));
      bindings.put(binding.id(), binding);
    }
    log.snapshot(owner, target("team/t", "r"));
    bindings.values().forEach(log::put);

    for (var due = removals(); !due.isEmpty(); due = removals()) {
      log.delete(bindings.remove(due.get(0)));
    }

    assertThat(bindings.keySet()).extracting(ObjectId::getName).containsExactly("b99");
    assertThat(results.desired(DesiredBinding.class)).isEmpty();
  }

  @Test
  void bindingsWithAnInventedOwnerDoNotHideTheRealOneFromARevocation() {
    ObjectDraft owner = profile("team/p", "app");
    ObjectDraft rollouts = grant("user/g", Kind.PROFILE, "team", Kind.TARGET);
    ObjectDraft real = releaseBinding("team/z", "user/t", "app").ownedBy(owner);
    log.snapshot(owner, rollouts, target("user/t", "r"), real);
    for (int n = 0; n < 120; n++) {
      log.put(releaseBinding("team/b" + n, "user/t", "app").ownedBy(owner.uid("invented")));
    }
    assertThat(results.desired(DesiredBinding.class)).isEmpty();

    log.delete(rollouts);

    assertThat(removals()).containsExactly(real.id());
  }

  @Test
  void grantsWithForgedLabelsDoNotShieldARealOneFromRemoval() {
    ObjectDraft template =
        TemplateObjects.template(
            "teams",
            TemplateObjects.teams(
                TemplateObjects.entry(
                    "wares",
                    TemplateObjects.TENANT,
                    Kind.RELEASE,
                    TemplateObjects.TENANT,
                    Kind.COMPONENT_VERSION)));
    log.snapshot();
    log.put(
        TemplateObjects.namespace("kube-system"),
        TemplateObjects.namespace("team-a"),
        TemplateObjects.consenting("wares"),
        template);
    ObjectDraft real = TemplateObjects.written(results.desired(DesiredGenerated.class).get(0));
    log.put(real);
    log.delete(template);
    for (int n = 0; n < 400; n++) {
      ObjectDraft forged =
          grant("team-a/a" + n, List.of(), List.of())
              .label(Names.TEMPLATE, "teams")
              .label(Names.TENANT, "team-a");
      log.put(n % 2 == 0 ? forged.terminating() : forged);
    }
    assertThat(removals()).isEmpty();

    log.put(TemplateObjects.namespace("wares"));

    assertThat(removals()).containsExactly(real.id());
  }

  private List<ObjectId> removals() {
    return results.desired(DesiredRemoval.class).stream().map(DesiredRemoval::getId).toList();
  }
}
