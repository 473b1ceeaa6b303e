package dev.grantline.notify.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses for a notifier.
 *
 * @param name tells notifiers apart. Replicas that share one share the work. Null derives one from
 *     the receiver and the filters
 * @param clusters empty for all, like {@code namespaces}
 * @param page the address of the page, for links
 * @param actorWait how long an alert may wait for the audit event that says who made the change
 * @param refused the file in which refused alerts are set aside
 * @param startedAt when the process started. A new notifier delivers the alerts from then on
 */
public record NotifierSettings(
    @Nullable String name,
    MessageFormat format,
    Set<String> clusters,
    Set<String> namespaces,
    Set<AlertType> types,
    Optional<URI> page,
    Duration actorWait,
    Path refused,
    Instant startedAt) {
  boolean wants(Alert alert) {
    return types.contains(alert.type())
        && (clusters.isEmpty() || clusters.contains(alert.cluster()))
        && (namespaces.isEmpty() || namespaces.stream().anyMatch(alert::concerns));
  }

  /** Two notifiers that differ must not share a group, or each would get only some clusters. */
  String nameFor(Receiver receiver) {
    String all =
        List.of(
                receiver.url(),
                format,
                new TreeSet<>(clusters),
                new TreeSet<>(namespaces),
                new TreeSet<>(types))
            .toString();
    return requireNonNullElse(
        name, Hashing.sha256().hashString(all, UTF_8).toString().substring(0, 10));
  }
}
