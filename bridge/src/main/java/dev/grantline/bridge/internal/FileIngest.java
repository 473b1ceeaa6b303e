package dev.grantline.bridge.internal;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import dev.grantline.bridge.Ingest;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Dump;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.SigningKey;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks a dump in files of any size, and publishes it as a snapshot of one cluster.
 *
 * @param namespace for objects that name none
 * @param key null to sign nothing
 */
public record FileIngest(
    List<Path> paths,
    InputStream stdin,
    @Nullable String namespace,
    Normaliser normaliser,
    @Nullable SigningKey key) {
  /** Two machines' clocks may differ by this much. */
  private static final Duration SKEW = Duration.ofMinutes(1);

  /** How many objects the dump had, and what it did to the log. */
  public record Result(int objects, Ingest.Receipt receipt) {}

  /**
   * Opens the topics only if the whole dump is sound. {@code gone} names kinds with no objects
   * left.
   */
  public Result publish(
      Supplier<Topics> topics, String cluster, int rulesVersion, Instant asOf, List<String> gone) {
    if (asOf.isAfter(Instant.now().plus(SKEW))) {
      throw new Problem(
          "--as-of %s is in the future, and no later dump could follow it. Give the time that the dump was taken."
              .formatted(asOf));
    }
    Names.requireCluster(cluster);
    Set<Kind> emptied = gone.stream().map(Kind::require).collect(toSet());
    AtomicInteger count = new AtomicInteger();
    Consumer<Consumer<ObjectState>> dump =
        objects -> {
          Dump.read(
              paths, stdin, namespace, normaliser, objects.andThen(one -> count.incrementAndGet()));
          if (count.get() == 0 && emptied.isEmpty()) {
            throw new Problem(
                "There is no object of %s in %s. Check the dump."
                    .formatted(Kind.GROUP, Joiner.on(", ").join(paths)));
          }
        };
    Ingest.Receipt receipt =
        Ingest.publish(topics, cluster, rulesVersion, dump, asOf, emptied, key);
    return new Result(count.get(), receipt);
  }
}
