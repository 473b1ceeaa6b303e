package dev.grantline.cli.harness;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.stream.Stream;

/** SolAr's objects, each with just the fields that make it valid. */
public final class SolarObjects {
  private SolarObjects() {}

  /** Lets some kinds in one namespace refer to one kind in the grant's own. */
  public static ObjectDraft grant(
      String namespace, String name, Kind to, String fromNamespace, Kind... from) {
    List<String> entries =
        Stream.of(from)
            .map(
                kind ->
                    "{group: '%s', kind: '%s', namespace: '%s'}"
                        .formatted(Kind.GROUP, kind, fromNamespace))
            .toList();
    return new ObjectDraft(Kind.REFERENCE_GRANT, namespace, name)
        .with("/spec/from", entries.toString())
        .with("/spec/to", "[{group: '%s', kind: '%s'}]".formatted(Kind.GROUP, to));
  }

  public static ObjectDraft componentVersion(String namespace, String name) {
    return new ObjectDraft(Kind.COMPONENT_VERSION, namespace, name)
        .refers("componentRef", Kind.COMPONENT.id(namespace, "component"));
  }

  public static ObjectDraft release(String namespace, String name, ObjectId version) {
    return new ObjectDraft(Kind.RELEASE, namespace, name).refers("componentVersionRef", version);
  }

  public static ObjectDraft registry(String namespace, String name) {
    return new ObjectDraft(Kind.REGISTRY, namespace, name)
        .with("/spec/solarSecretRef", "{name: 'push'}");
  }

  public static ObjectDraft target(String namespace, String name, ObjectId registry) {
    return new ObjectDraft(Kind.TARGET, namespace, name).refers("renderRegistryRef", registry);
  }

  /** Without a selector, so it matches every Target that it may see. */
  public static ObjectDraft profile(String namespace, String name, ObjectId release) {
    return new ObjectDraft(Kind.PROFILE, namespace, name).refers("releaseRef", release);
  }

  public static ObjectDraft releaseBinding(String name, ObjectId release, ObjectId target) {
    return new ObjectDraft(Kind.RELEASE_BINDING, release.getNamespace(), name)
        .refers("releaseRef", release)
        .refers("targetRef", target);
  }

  public static ObjectDraft registryBinding(String name, ObjectId registry, ObjectId target) {
    return new ObjectDraft(Kind.REGISTRY_BINDING, registry.getNamespace(), name)
        .refers("registryRef", registry)
        .refers("targetRef", target);
  }
}
