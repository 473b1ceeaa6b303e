package dev.grantline.gate.check;

import com.google.common.base.Strings;
import com.google.common.collect.MapMaker;
import dev.grantline.gate.source.Reading;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The objects to check that one file, kustomization or chart yields. */
record SourceObjects(Reading.Key key, boolean rendered, List<ValidatedManifest> objects) {
  /** Validates the manifests of readings, only once where both versions share a manifest. */
  static final class Validator {
    /** Weak keys are compared by identity. */
    private final Map<Manifest, Map<String, Optional<ValidatedManifest>>> validated =
        new MapMaker().weakKeys().makeMap();

    private final Set<ApiFamily> families;

    Validator(Set<ApiFamily> families) {
      this.families = families;
    }

    List<SourceObjects> validate(List<Reading> readings) {
      return readings.parallelStream()
          .map(this::validate)
          .filter(source -> !source.objects.isEmpty())
          .toList();
    }

    private SourceObjects validate(Reading reading) {
      String namespace = reading.namespace();
      List<ValidatedManifest> objects = new ArrayList<>();
      for (Manifest manifest : reading.manifests()) {
        validated
            .computeIfAbsent(manifest, unseen -> new ConcurrentHashMap<>(2))
            .computeIfAbsent(
                Strings.nullToEmpty(namespace),
                unseen -> ValidatedManifest.of(manifest, namespace, families))
            .ifPresent(objects::add);
      }
      return new SourceObjects(reading.key(), reading.rendered(), objects);
    }
  }
}
