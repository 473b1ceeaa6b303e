package dev.grantline.kube;

import com.google.common.base.Throwables;
import dev.grantline.schemas.Problem;

/** A cluster's name in the log, and how to reach it. */
public record Cluster(String name, Kubeconfig kubeconfig, String context) {
  /** A new client. One is made per attempt, so no dead connection or old certificate lingers. */
  public Api connect() {
    try {
      return new Api(kubeconfig.load(context));
    } catch (Problem e) {
      throw e;
    } catch (RuntimeException e) {
      throw new Problem(
          "The context \"%s\" cannot be used: %s. Check its certificates and credentials in the kubeconfig."
              .formatted(context, Throwables.getRootCause(e).getMessage()),
          e);
    }
  }
}
