package dev.grantline.cli.internal.roles;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.sink.WriteMode;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make replicas take turns, by holding a Lease in each cluster. */
final class LeaderElectionOptions {
  @Option(
      names = "--leader-elect",
      arity = "0..1",
      paramLabel = "true|false",
      description =
          "Works on a cluster only while holding a Lease in it. Default: true, unless --write is none.")
  private @Nullable Boolean elect;

  @Option(
      names = "--lease-namespace",
      paramLabel = "NAMESPACE",
      description = "Where the Leases are. Default: the pod's namespace, or else default.")
  private @Nullable String namespace;

  /** Empty if this replica is to work without a Lease. */
  Optional<RoleRunner.Election> election(WriteMode mode, Supplier<String> identity) {
    return requireNonNullElse(elect, mode != WriteMode.NONE)
        ? Optional.of(new RoleRunner.Election(namespace, identity.get()))
        : Optional.empty();
  }
}
