package dev.grantline.bench;

import dev.grantline.kube.Normaliser;
import dev.grantline.kube.ReferenceField;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A made-up object, for an API server or for the log. */
record SampleObject(ObjectId id, ObjectNode json) {
  /** The resourceVersion of every made-up object. */
  static final long VERSION = 1_234_567;

  static SampleObject of(ObjectId id, ObjectId... references) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", Kind.API_VERSION)
            .put("kind", id.getKind());
    json.putObject("metadata").put("namespace", id.getNamespace()).put("name", id.getName());
    ObjectNode spec = json.putObject("spec");
    for (ObjectId to : references) {
      ReferenceField.of(Kind.of(id).orElseThrow()).stream()
          .filter(field -> field.to().is(to))
          .forEach(
              field ->
                  field.write(
                      spec,
                      to,
                      to.getNamespace().equals(id.getNamespace())
                          ? Spelling.OMITTED
                          : Spelling.NESTED));
    }
    if (Kind.REGISTRY.is(id)) {
      spec.put("hostname", "registry.example").putObject("solarSecretRef").put("name", "push");
    }
    return new SampleObject(id, json);
  }

  /** A grant that opens one kind in its namespace to some kinds in another. */
  static SampleObject grant(String namespace, Kind to, String fromNamespace, Kind... from) {
    SampleObject grant = of(Kind.REFERENCE_GRANT.id(namespace, fromNamespace + "-" + to.plural()));
    for (Kind kind : from) {
      grant.from(kind, fromNamespace);
    }
    return grant.to(to);
  }

  /** Adds an entry to a grant. */
  SampleObject from(Kind kind, String namespace) {
    entry("/spec/from", kind).put("namespace", namespace);
    return this;
  }

  SampleObject to(Kind kind) {
    entry("/spec/to", kind);
    return this;
  }

  private ObjectNode entry(String list, Kind kind) {
    return json.withArray(list).addObject().put("group", Kind.GROUP).put("kind", kind.toString());
  }

  SampleObject inRing(String ring) {
    return labelled("ring", ring);
  }

  SampleObject labelled(String key, String value) {
    json.withObject("/metadata/labels").put(key, value);
    return this;
  }

  SampleObject selecting(String ring) {
    return selecting("ring", ring);
  }

  SampleObject selecting(String key, String value) {
    json.withObject("/spec/targetSelector/matchLabels").put(key, value);
    return this;
  }

  Kind kind() {
    return Kind.of(id).orElseThrow();
  }

  /** As the log would hold it. */
  ObjectState stored(String uid, long generation) {
    return Normaliser.PLAIN.normalise(kind(), served(uid, generation));
  }

  /** As an API server would give it. */
  ObjectNode served(String uid, long generation) {
    ObjectNode served = json.deepCopy();
    served
        .withObjectProperty("metadata")
        .put("uid", uid)
        .put("generation", generation)
        .put("resourceVersion", String.valueOf(VERSION))
        .put("creationTimestamp", "2026-01-01T00:00:00Z");
    return served;
  }
}
