package dev.grantline.bridge;

import dev.grantline.kube.Halt;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.Source;
import org.jspecify.annotations.Nullable;

/** Lets only the source that first used a cluster's name write to that cluster's log. */
final class ClusterIdentityCheck {
  private ClusterIdentityCheck() {}

  /** Halts unless a source may write under the head's name. */
  static void require(@Nullable Head head, Source source) {
    if (head == null) {
      return;
    }
    String name = head.getCluster();
    if (head.getRetired()) {
      throw new Halt(
          "The cluster %s is retired. Use another name, or take it back with `grantline cluster rebind`."
              .formatted(name));
    }
    if (head.getSource() != null && !head.getSource().equals(source)) {
      throw new Halt(
          "The name %s is bound to %s, not to %s. Use another name, or after a rebuild run `grantline cluster rebind`."
              .formatted(name, describe(head.getSource()), describe(source)));
    }
  }

  private static String describe(Source source) {
    return source.getClusterUid() == null
        ? "a cluster fed from files"
        : "the cluster whose kube-system has uid " + source.getClusterUid();
  }
}
