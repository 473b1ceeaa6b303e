package dev.grantline.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What a stand-in API server has in place of etcd: an inventory, and the changes made to it. */
final class FakeApiStorage {
  /** One change, as the line that a watch of its kind sends. */
  record Change(Kind kind, String line) {}

  private final GeneratedObjects inventory;
  private final Map<ObjectId, Optional<String>> changed = new ConcurrentHashMap<>();
  private final List<Change> changes = new ArrayList<>();

  FakeApiStorage(GeneratedObjects inventory) {
    this.inventory = inventory;
  }

  GeneratedObjects inventory() {
    return inventory;
  }

  Optional<String> get(ObjectId id) {
    return Optional.ofNullable(changed.get(id)).orElseGet(() -> inventory.json(id));
  }

  /** The resourceVersion of the last change. */
  synchronized long version() {
    return SampleObject.VERSION + changes.size();
  }

  void delete(ObjectId id) {
    publish("DELETED", id, parse(get(id)));
  }

  /** Brings a deleted object back. */
  void restore(ObjectId id) {
    publish("ADDED", id, parse(inventory.json(id)));
  }

  /** Replaces each field of the status that a patch has. */
  synchronized String patchStatus(ObjectId id, JsonNode patch) {
    ObjectNode object = parse(get(id));
    object.withObject("/status").setAll((ObjectNode) patch.path("status"));
    publish("MODIFIED", id, object);
    return object.toString();
  }

  /** The changes after a version. It waits for one, up to some {@link System#nanoTime}. */
  synchronized List<Change> after(long version, long deadline) throws InterruptedException {
    while (version() == version && deadline - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return List.copyOf(changes.subList((int) (version - SampleObject.VERSION), changes.size()));
  }

  private synchronized void publish(String type, ObjectId id, ObjectNode object) {
    object.withObject("/metadata").put("resourceVersion", String.valueOf(version() + 1));
    changed.put(id, type.equals("DELETED") ? Optional.empty() : Optional.of(object.toString()));
    changes.add(
        new Change(
            Kind.of(id).orElseThrow(),
            "{\"type\":\"%s\",\"object\":%s}\n".formatted(type, object)));
    notifyAll();
  }

  private static ObjectNode parse(Optional<String> object) {
    return (ObjectNode) JsonMapper.shared().readTree(object.orElseThrow());
  }
}
