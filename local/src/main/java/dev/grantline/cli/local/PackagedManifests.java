package dev.grantline.cli.local;

import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** Manifests that the jar carries, named by their paths in the source tree. */
public final class PackagedManifests {
  public static final String TRIAL_CRDS = "deploy/trial/solar-crds.yaml";

  /** The examples that the demo applies, in order. */
  public static final List<String> EXAMPLES =
      List.of(
          "examples/catalog-maintainer.yaml",
          "examples/cluster-provider.yaml",
          "examples/cluster-user.yaml");

  private PackagedManifests() {}

  public static InputStream open(String path) {
    return Objects.requireNonNull(
        PackagedManifests.class.getResourceAsStream("/" + path), path + " is not in the jar");
  }
}
