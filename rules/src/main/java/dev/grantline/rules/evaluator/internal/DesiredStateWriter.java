package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Results;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.SetMember;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes the desired state of one log record: only what differs from each subject's last. */
final class DesiredStateWriter {
  private final Event event;
  private final boolean restate;
  private final BufferedTable<SetMember> withdrawn;
  private final Results results;

  /** To {@code restate} is to write what has not changed too. */
  DesiredStateWriter(
      Event event, boolean restate, BufferedTable<SetMember> withdrawn, Results results) {
    this.event = event;
    this.restate = restate;
    this.withdrawn = withdrawn;
    this.results = results;
  }

  void change(List<Object> before, List<Object> after) {
    if (!restate && before.equals(after)) {
      return;
    }
    Map<String, Object> old = new LinkedHashMap<>();
    before.forEach(desired -> old.put(key(event.getCluster(), desired), desired));
    for (Object desired : after) {
      String key = key(event.getCluster(), desired);
      if (!desired.equals(old.remove(key)) || restate) {
        write(key, desired);
      }
    }
    old.forEach(
        (key, desired) -> {
          if (desired instanceof DesiredStatus) {
            results.desired(key, null);
          } else {
            withdrawn.put(Keys.of(id(desired)), SubjectQueue.MEMBER);
          }
        });
  }

  /**
   * Writes a tombstone for an object's desired presence, unless another subject still desires it.
   * That is known only after all subjects are evaluated: a binding can move from one Profile's
   * match to another's, and two templates can want one name.
   *
   * @param ofOthers all that is desired by the subjects that an object matters to
   */
  void withdraw(String objectKey, Function<ObjectId, Stream<Object>> ofOthers) {
    ObjectId id = Keys.objectId(Keys.parts(objectKey), 0);
    String key = Aspect.PRESENCE.key(event.getCluster(), id);
    ofOthers
        .apply(id)
        .filter(desired -> !(desired instanceof DesiredStatus) && id(desired).equals(id))
        .findFirst()
        .ifPresentOrElse(desired -> write(key, desired), () -> results.desired(key, null));
  }

  private void write(String key, Object desired) {
    results.desired(key, new Desired(event.getSequence(), event.getTime(), desired));
  }

  static String key(String cluster, Object desired) {
    Aspect aspect = desired instanceof DesiredStatus ? Aspect.STATUS : Aspect.PRESENCE;
    return aspect.key(cluster, id(desired));
  }

  static ObjectId id(Object desired) {
    if (desired instanceof DesiredStatus status) {
      return status.getId();
    }
    if (desired instanceof DesiredBinding binding) {
      return binding.getId();
    }
    return desired instanceof DesiredGenerated generated
        ? generated.getId()
        : ((DesiredRemoval) desired).getId();
  }
}
