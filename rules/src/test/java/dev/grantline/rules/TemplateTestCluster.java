package dev.grantline.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.evaluator.Replay;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.rules.fixtures.TemplateObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/** A cluster with the evaluator behind it, and a sink that writes in any order. */
final class TemplateTestCluster {
  final RecordedResults results = new RecordedResults();
  final Map<ObjectId, ObjectDraft> objects = new HashMap<>();
  private final Replay replay = Replay.whole(results);
  final ChainedLog log = new ChainedLog("hub", entry -> replay.apply(entry.logged()));
  private final Random random;

  /** The writes that the server refuses, or that --bind-role does not allow. */
  Predicate<DesiredGenerated> refused = desired -> false;

  TemplateTestCluster(long seed, ObjectDraft... solar) {
    random = new Random(seed);
    log.beginFull(Kind.SOLAR);
    put(solar);
    log.end();
  }

  /** The first snapshot of templates and namespaces. */
  void discover(ObjectDraft... found) {
    log.beginFull(Kind.TENANCY);
    put(TemplateObjects.namespace("kube-system"));
    put(found);
    log.end();
  }

  void put(ObjectDraft... changed) {
    for (ObjectDraft object : changed) {
      objects.put(object.id(), object);
      log.put(object);
    }
  }

  void delete(ObjectId id) {
    log.delete(objects.remove(id));
  }

  /** Makes one of the writes that are due, if there is any. */
  boolean write() {
    List<Runnable> due = new ArrayList<>();
    for (DesiredGenerated desired : results.desired(DesiredGenerated.class)) {
      ObjectDraft present = objects.get(desired.getId());
      if (!refused.test(desired)
          && (present == null || !Generated.isAs(present.state(), desired))) {
        assertThat(present == null || Generated.canBecome(present.state(), desired))
            .as("may write %s", desired)
            .isTrue();
        due.add(() -> put(TemplateObjects.written(desired)));
      }
    }
    results
        .desired(DesiredRemoval.class)
        .forEach(removal -> due.add(() -> delete(removal.getId())));
    if (!due.isEmpty()) {
      due.get(random.nextInt(due.size())).run();
    }
    return !due.isEmpty();
  }

  /** Writes until nothing is due, and returns the paths of all grants and RoleBindings. */
  List<String> settle() {
    for (int writes = 0; write(); writes++) {
      assertThat(writes).as("writes so far").isLessThan(1_000);
    }
    return objects.keySet().stream()
        .filter(id -> !id.getNamespace().isEmpty())
        .map(SolarObjects::path)
        .sorted()
        .toList();
  }

  DesiredStatus status(String template) {
    return results.desired(DesiredStatus.class).stream()
        .filter(status -> status.getId().equals(Kind.GRANT_TEMPLATE.id("", template)))
        .findAny()
        .orElseThrow();
  }

  String ready(String template) {
    var condition = status(template).getConditions().get(0);
    return condition.getReason() + ": " + condition.getMessage();
  }
}
