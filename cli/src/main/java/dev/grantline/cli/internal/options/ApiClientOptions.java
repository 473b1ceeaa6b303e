package dev.grantline.cli.internal.options;

import dev.grantline.audit.Authorities;
import dev.grantline.audit.api.ApiClient;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that put a question to a server instead of to Kafka. */
public final class ApiClientOptions {
  private static final String TOKEN = "GRANTLINE_TOKEN";

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Mixin private Invocation invocation;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Asks the API of `run` or `serve` instead of Kafka.")
  private @Nullable String server;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "A bearer token of your cluster, for the server. Default: " + TOKEN + ".")
  private @Nullable Path tokenFile;

  @Option(
      names = "--token-cluster",
      paramLabel = "NAME",
      split = ",",
      description = "The cluster that the token is for, if the server has several. Repeatable.")
  private List<String> tokenClusters = new ArrayList<>();

  @Option(
      names = "--server-ca",
      paramLabel = "FILE",
      description = "The server's certificate authority, as PEM. Default: the JVM's.")
  private @Nullable Path authority;

  /** Whether the command line itself names a server, and not only the environment. */
  public boolean isNamed() {
    return isGiven("--server");
  }

  /** A flag for another source wins over a server in the environment. */
  public Optional<ApiClient> client() {
    boolean otherSource = isGiven("--from") || isGiven("--kafka");
    if (otherSource && isNamed()) {
      throw new Problem("Give only one of --server, --kafka and --from.");
    }
    if (server == null || otherSource) {
      return Optional.empty();
    }
    boolean signsIn = tokenFile != null || !invocation.variable(TOKEN).isEmpty();
    var credentials = signsIn ? new ApiClient.Credentials(this::token, tokenClusters) : null;
    var tls = authority == null ? null : Authorities.trusting(authority, "--server-ca");
    return Optional.of(
        new ApiClient(server, credentials, tls == null ? null : tls.getSocketFactory()));
  }

  private boolean isGiven(String flag) {
    return command.commandLine().getParseResult().hasMatchedOption(flag);
  }

  private String token() {
    String text =
        tokenFile == null ? invocation.variable(TOKEN) : TextFile.read(tokenFile, "--token-file");
    String token = text.strip();
    if (!token.matches("\\p{Graph}+")) {
      throw new Problem(
          "%s does not hold a token. It must be one word, as `kubectl create token` prints it."
              .formatted(tokenFile == null ? TOKEN : tokenFile));
    }
    return token;
  }
}
