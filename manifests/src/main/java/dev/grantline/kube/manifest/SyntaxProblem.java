package dev.grantline.kube.manifest;

/** Text that breaks a grammar. */
final class SyntaxProblem extends ManifestProblem {
  private static final long serialVersionUID = 1L;

  SyntaxProblem(String file, int line, String causeAndRemedy) {
    super(file, line, causeAndRemedy);
  }
}
