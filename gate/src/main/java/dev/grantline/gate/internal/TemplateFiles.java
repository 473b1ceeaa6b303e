package dev.grantline.gate.internal;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the GrantTemplates of files that a command is given. */
public final class TemplateFiles {
  private TemplateFiles() {}

  /** Throws if there is none, or if one is invalid. {@code -} stands for the given stream. */
  public static List<ObjectState> read(List<Path> paths, InputStream stdin) {
    List<ObjectState> templates = new ArrayList<>();
    for (Path path : paths) {
      List<Manifest> manifests =
          path.equals(ManifestFiles.STANDARD_INPUT)
              ? Manifests.parse("standard input", stdin)
              : Manifests.read(List.of(path));
      for (Manifest manifest : Iterables.filter(manifests, each -> each.is(Kind.GRANT_TEMPLATE))) {
        ObjectState template = Normaliser.PLAIN.normalise(Kind.GRANT_TEMPLATE, manifest.object());
        Optional<String> flaw =
            manifest.name().isEmpty()
                ? Optional.of("it has no metadata.name")
                : TemplateFlaws.first(template);
        if (flaw.isPresent()) {
          throw new Problem(
              "%s: this GrantTemplate is invalid, because %s."
                  .formatted(manifest.place(), flaw.get()));
        }
        templates.add(template);
      }
    }
    if (templates.isEmpty()) {
      throw new Problem(
          "There is no GrantTemplate of %s in %s. Check the path."
              .formatted(Kind.GRANT_TEMPLATE.apiVersion(), Joiner.on(", ").join(paths)));
    }
    return templates;
  }
}
