package dev.grantline.cli.internal.roles;

import dev.grantline.audit.mirror.RegistryConnection;
import dev.grantline.audit.mirror.SchemaRegistry;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that mirror the trail for consumers that use a Schema Registry. */
final class SchemaRegistryOptions {
  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description = "Mirrors the trail to PREFIX.access-mirror, in this registry's wire format.")
  private @Nullable String url;

  @Option(
      names = "--schema-registry-credentials",
      paramLabel = "FILE",
      description = "Holds USER:PASSWORD, or a bearer token.")
  private @Nullable Path credentials;

  @Option(
      names = "--schema-registry-ca",
      paramLabel = "FILE",
      description = "PEM certificates to trust for the registry. Default: the system's.")
  private @Nullable Path authorities;

  @Option(
      names = "--schema-registry-register",
      arity = "1",
      paramLabel = "true|false",
      description =
          "With false, the mirror waits until others have registered the schema. Default: true.")
  private boolean mayRegister = true;

  Optional<SchemaRegistry> registry() {
    return Optional.ofNullable(url)
        .map(address -> new RegistryConnection(address, credentials, authorities))
        .map(connection -> new SchemaRegistry(connection, mayRegister));
  }
}
