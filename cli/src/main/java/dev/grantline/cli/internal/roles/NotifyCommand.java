package dev.grantline.cli.internal.roles;

import static java.util.Objects.requireNonNull;

import dev.grantline.audit.internal.HttpSender;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.ClusterFilterOption;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.notify.internal.MessageFormat;
import dev.grantline.notify.internal.NotifierSettings;
import dev.grantline.notify.internal.Receiver;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "notify",
    footer = "  grantline notify --format slack --url-file slack.url",
    description = "Delivers openings and revocations to a webhook, a chat or Alertmanager.")
public final class NotifyCommand extends RoleCommands.RoleCommand {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The receiver. Others can see a command line, so give a secret URL with --url-file.")
  private @Nullable String url;

  @Option(names = "--url-file", paramLabel = "FILE", description = "Holds the receiver's URL.")
  private @Nullable Path urlFile;

  @Option(
      names = "--format",
      paramLabel = "cloudevents|slack|alertmanager",
      description = "What the receiver takes. Default: cloudevents.")
  private MessageFormat format = MessageFormat.CLOUDEVENTS;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the receiver's bearer token, or USER:PASSWORD.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--hmac-key-file",
      paramLabel = "FILE",
      description = "Holds a key with which each request's body is signed.")
  private @Nullable Path hmacKeyFile;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description = "PEM certificates of the receiver's private CA.")
  private @Nullable Path authorities;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      split = ",",
      description = "Only alerts with this namespace at either end. Repeatable.")
  private List<String> namespaces = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "opening|revocation",
      split = ",",
      description = "Only alerts of this type. Default: both.")
  private List<AlertType> types = new ArrayList<>();

  @Option(
      names = "--page-url",
      paramLabel = "URL",
      description = "Where people open Grantline's page. With it, each message has a link.")
  private @Nullable String page;

  @Option(
      names = "--actor-wait",
      paramLabel = "DURATION",
      description =
          "Delays each alert, so that the audit event that names its user can arrive. Default: 0s.")
  private Duration actorWait = Duration.ZERO;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "Under which its place in the alerts is kept. Default: a hash of the URL, the format and the filters.")
  private @Nullable String name;

  @Mixin private ClusterFilterOption clusters;
  @Mixin private Invocation invocation;

  @Override
  RoleCommands.Startup prepare(ResourceScope resources) {
    if ((url == null) == (urlFile == null)) {
      throw new Problem("Name the receiver with either --url or --url-file.");
    }
    for (String namespace : namespaces) {
      if (!Names.isNamespace(namespace)) {
        throw new Problem("-n: " + Admission.notANamespace(namespace));
      }
    }
    Receiver receiver =
        new Receiver(
            () -> url != null ? url : Receiver.secretIn(requireNonNull(urlFile), "--url-file"),
            Optional.ofNullable(tokenFile),
            Optional.ofNullable(hmacKeyFile),
            Optional.ofNullable(authorities));
    NotifierSettings settings =
        new NotifierSettings(
            name,
            format,
            Set.copyOf(clusters.names()),
            Set.copyOf(namespaces),
            types.isEmpty() ? Set.of(AlertType.values()) : Set.copyOf(types),
            Optional.ofNullable(page)
                .map(
                    text ->
                        HttpSender.parseUrl(text)
                            .orElseThrow(
                                () ->
                                    new Problem(
                                        "--page-url must start with http:// or https://."))),
            actorWait,
            kafka.dataDir().root().resolve("refused-alerts.jsonl"),
            invocation.startTime().get());
    return new RoleCommands.Startup(
        RoleSupervisor.WatchedTopics.ofNotifier(),
        (runner, topics) -> runner.startNotifier(topics, receiver, settings));
  }
}
