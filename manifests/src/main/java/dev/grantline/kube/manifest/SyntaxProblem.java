package dev.grantline.kube.manifest;

/** A file that is not valid YAML or JSON. */
final class SyntaxProblem extends ManifestProblem {
  private static final long serialVersionUID = 1L;

  SyntaxProblem(String file, int line, String causeAndRemedy) {
    super(file, line, causeAndRemedy);
  }
}
