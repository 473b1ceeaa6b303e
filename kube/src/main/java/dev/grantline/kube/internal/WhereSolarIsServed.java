package dev.grantline.kube.internal;

import dev.grantline.kube.Api;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.schemas.Kind;
import java.time.Duration;

/**
 * Runs a role in the clusters that serve SolAr. In a fleet that is watched for other APIs too, the
 * rest have nothing for it to do, and are ready all the same.
 */
public record WhereSolarIsServed(ClusterLoop.Role role) implements ClusterLoop.Role {
  private static final Duration POLL = Duration.ofSeconds(15);

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    while (api.getIfPresent("/apis/" + Kind.API_VERSION).isMissingNode()) {
      health.ready("idle, as the cluster does not serve SolAr");
      Thread.sleep(POLL.toMillis());
    }
    role.attempt(api, health);
  }

  @Override
  public void close() {
    role.close();
  }
}
