package dev.grantline.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Dump;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.rules.fixtures.ObjectDraft;
import java.io.ByteArrayInputStream;

/** Reads back the manifests that answers print. */
final class PrintedManifestParser {
  private PrintedManifestParser() {}

  static ObjectDraft[] objects(String text) {
    return Dump.objects(
            Manifests.parse("answer", new ByteArrayInputStream(text.getBytes(UTF_8))),
            null,
            Normaliser.PLAIN)
        .stream()
        .map(ObjectDraft::new)
        .toArray(ObjectDraft[]::new);
  }
}
