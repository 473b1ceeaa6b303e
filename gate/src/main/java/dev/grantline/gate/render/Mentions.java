package dev.grantline.gate.render;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.grantline.gate.tree.Tree;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses from a file's raw text whether it holds objects of an API, without parsing it. */
public final class Mentions {
  private static final Pattern OBJECT = Pattern.compile("(?m)(^|\")(apiVersion|kind)\"?:");

  /** The API groups of the tools whose objects are followed to the files that they deploy. */
  private static final Pattern ARGO_OR_FLUX =
      Pattern.compile("(argoproj\\.io|\\w+\\.toolkit\\.fluxcd\\.io)/.*");

  private static final Pattern OTHER_DEPLOYER =
      Pattern.compile(
          "([\\w.]+\\.)?(fluxcd\\.controlplane\\.io|(extensions|contrib)\\.fluxcd\\.io|(fleet|helm)\\.cattle\\.io"
              + "|kappctrl\\.k14s\\.io|projectsveltos\\.io|(helm|kubernetes)\\.crossplane\\.io|kluctl\\.io"
              + "|configsync\\.gke\\.io|kro\\.run)/.*");

  private final String text;

  /** Without its zero bytes, ASCII in UTF-16 reads the same as in UTF-8. */
  private Mentions(byte[] content) {
    this.text = new String(content, ISO_8859_1).replace("\0", "");
  }

  /** A file that cannot be read mentions nothing. */
  public static Mentions in(Tree tree, String file) {
    try {
      return new Mentions(tree.read(file));
    } catch (ManifestProblem unreadable) {
      return new Mentions(new byte[0]);
    }
  }

  public boolean solar() {
    return text.contains(Kind.GROUP) || text.contains(Kind.GRANT_TEMPLATE.apiVersion());
  }

  /** Whether it seems to hold objects of any of some families. */
  public boolean any(Set<ApiFamily> families) {
    return families.stream()
        .anyMatch(family -> family == ApiFamily.SOLAR ? solar() : text.contains(family.group()));
  }

  public boolean argo() {
    return text.contains("argoproj.io")
        && (text.contains("Application") || text.contains("secret-type"));
  }

  public boolean flux() {
    return text.contains(".toolkit.fluxcd.io");
  }

  /** Whether it seems to hold objects that tell Argo CD or Flux what to deploy. */
  public boolean argoOrFlux() {
    return argo() || flux();
  }

  public boolean anyOf(String... words) {
    return Stream.of(words).anyMatch(text::contains);
  }

  public static boolean isOfArgoOrFlux(Manifest manifest) {
    return ARGO_OR_FLUX.matcher(manifest.apiVersion()).matches();
  }

  /** Whether an object belongs to another well-known tool that deploys objects. */
  public static boolean isOfAnotherDeployer(Manifest manifest) {
    return OTHER_DEPLOYER.matcher(manifest.apiVersion()).matches();
  }

  /** Whether it seems meant for a cluster as it stands, and is not a template of something else. */
  public boolean aManifest() {
    return solar() || (OBJECT.matcher(text).find() && !text.contains("{{"));
  }
}
