package dev.grantline.cli.internal.roles;

import com.google.common.net.HostAndPort;
import dev.grantline.audit.api.internal.ReloadingCertificate;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where a process listens, and whether it uses HTTPS. */
public final class HttpServerOptions {
  private static final int USUAL_PORT = 9464;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description =
          "Where to serve /healthz, /readyz, /metrics and any API. Default: 127.0.0.1:9464.")
  private @Nullable String address;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serves HTTPS with this PEM chain, and follows its renewals.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "That certificate's PEM key.")
  private @Nullable Path key;

  /** Without the flag, the usual port on loopback, or any port if another role has that one. */
  HostAndPort address() {
    if (address == null) {
      return HostAndPort.fromParts(Loopback.HOST, usualPortIfFree());
    }
    try {
      HostAndPort at = HostAndPort.fromString(address);
      return HostAndPort.fromParts(at.getHost(), at.getPort());
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new Problem(
          "--http takes HOST:PORT, such as 127.0.0.1:9464, not \"%s\".".formatted(address), e);
    }
  }

  private static int usualPortIfFree() {
    try {
      Loopback.requireFree(USUAL_PORT);
      return USUAL_PORT;
    } catch (Problem taken) {
      return 0;
    }
  }

  @Nullable ReloadingCertificate certificate(ResourceScope resources) {
    if (certificate != null && key != null) {
      return resources.own(new ReloadingCertificate(certificate, key));
    }
    if (certificate != null || key != null) {
      throw new Problem("TLS takes both --tls-cert and --tls-key. Give the other too.");
    }
    return null;
  }
}
