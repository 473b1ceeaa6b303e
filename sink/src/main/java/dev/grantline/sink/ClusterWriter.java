package dev.grantline.sink;

import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.ReferenceField;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Sends writes to the API server, each guarded by the resourceVersion that it was decided on. */
final class ClusterWriter implements Reconciler.WriteSteps {
  /** A longer answer is slow because of its object, which says nothing of the server's load. */
  private static final int USUAL_BYTES = 64 << 10;

  /** A patch that carries others' conditions can take many megabytes of heap. */
  private final Semaphore largePatches = new Semaphore(4, true);

  private final Api api;
  private final Discovery discovery;
  private final WriteConfirmation confirmation;
  private final WriteThrottle throttle;
  private @Nullable Spelling spelling;

  ClusterWriter(
      Api api, Discovery discovery, WriteConfirmation confirmation, WriteThrottle throttle) {
    this.api = api;
    this.discovery = discovery;
    this.confirmation = confirmation;
    this.throttle = throttle;
  }

  @Override
  public void confirm(ApiWrite write, long neededSince, boolean lagging) {
    if (lagging) {
      confirmation.confirmRefusal(write, neededSince);
    } else {
      confirmation.confirm(write, neededSince);
    }
  }

  @Override
  public void send(ApiWrite write) throws InterruptedException {
    if (write instanceof ApiWrite.SetStatus status && status.partial()) {
      mergeAndPatch(status);
    } else if (write instanceof ApiWrite.SetStatus status) {
      patch(status.object(), status.status());
    } else if (write instanceof ApiWrite.CreateBinding create) {
      create(create.binding());
    } else if (write instanceof ApiWrite.SetRelease change) {
      ObjectNode patch = guardedPatch(change.binding());
      patch.putObject("spec").putObject("releaseRef").put("name", change.release());
      send("PATCH", Api.path(write.id()), patch);
    } else if (write instanceof ApiWrite.Generate generate) {
      generate(generate.desired(), generate.present());
    } else if (write instanceof ApiWrite.Delete delete) {
      send(
          "DELETE",
          Api.path(write.id()),
          Api.preconditions(delete.object().getUid(), delete.object().getResourceVersion()));
    }
  }

  private void mergeAndPatch(ApiWrite.SetStatus write) throws InterruptedException {
    largePatches.acquire();
    try {
      ObjectNode status = write.status().deepCopy();
      status.set(
          "conditions", StoredConditions.read(api, write.id()).with(status.path("conditions")));
      patch(write.object(), status);
    } finally {
      largePatches.release();
    }
  }

  private void patch(ObjectState object, ObjectNode status) throws InterruptedException {
    send("PATCH", discovery.statusPath(object.getId()), guardedPatch(object).set("status", status));
  }

  private void create(DesiredBinding desired) throws InterruptedException {
    String namespace = desired.getId().getNamespace();
    ObjectNode binding =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", Kind.API_VERSION)
            .put("kind", Kind.RELEASE_BINDING.toString());
    ObjectNode metadata = binding.putObject("metadata").put("name", desired.getId().getName());
    metadata.putObject("labels").put(Names.MANAGED_BY, Names.GRANTLINE);
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", Kind.API_VERSION)
        .put("kind", desired.getProfile().getKind())
        .put("name", desired.getProfile().getName())
        .put("uid", desired.getProfile().getUid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);
    ObjectNode spec = binding.putObject("spec");
    spec.putObject("releaseRef").put("name", desired.getRelease());
    ReferenceField.BINDING_TARGET.write(
        spec,
        desired.getTarget(),
        desired.getTarget().getNamespace().equals(namespace) ? Spelling.OMITTED : spelling());
    try {
      // Strict, or a server that has just been upgraded would drop the Target's namespace.
      send("POST", Api.path(Kind.RELEASE_BINDING, namespace) + "?fieldValidation=Strict", binding);
    } catch (ApiFailure e) {
      if (e.status() == ApiFailure.BAD_REQUEST) {
        forgetSpelling();
      }
      throw e;
    }
  }

  private void generate(DesiredGenerated desired, @Nullable ObjectState present)
      throws InterruptedException {
    ObjectId id = desired.getId();
    ObjectNode object = GeneratedManifest.of(desired);
    if (present == null) {
      send("POST", Api.path(Kind.of(id).orElseThrow(), id.getNamespace()), object);
    } else {
      object.withObjectProperty("metadata").put("resourceVersion", present.getResourceVersion());
      send("PATCH", Api.path(id), object);
    }
  }

  private synchronized Spelling spelling() throws InterruptedException {
    if (spelling == null) {
      spelling = Discovery.spelling(api);
    }
    return spelling;
  }

  private synchronized void forgetSpelling() {
    spelling = null;
  }

  static ObjectNode guardedPatch(ObjectState object) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.putObject("metadata").put("resourceVersion", object.getResourceVersion());
    return patch;
  }

  private void send(String method, String path, JsonNode body) throws InterruptedException {
    long began = System.nanoTime();
    try {
      if (api.sendAndMeasure(method, path, body) <= USUAL_BYTES) {
        throttle.answered(Duration.ofNanos(System.nanoTime() - began));
      }
    } catch (ApiFailure e) {
      if (e.status() == ApiFailure.TOO_MANY_REQUESTS) {
        throttle.pushedBack(e.retryAfter());
      }
      throw e;
    }
  }
}
