package dev.grantline.bridge.internal;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import dev.grantline.bridge.Ingest;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Dump;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.SigningKey;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    Set<ApiFamily> families,
    @Nullable SigningKey key) {
  /** Two machines' clocks may differ by this much. */
  private static final Duration SKEW = Duration.ofMinutes(1);

  /**
   * How many objects the dump had, whose grants were left out of it, and what it did to the log.
   */
  public record Result(int objects, Set<ApiFamily> skipped, Ingest.Receipt receipt) {}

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
    Set<Kind> emptied = gone.stream().map(this::kindOf).collect(toSet());
    Set<ApiFamily> skipped = EnumSet.noneOf(ApiFamily.class);
    AtomicInteger count = new AtomicInteger();
    Consumer<Consumer<ObjectState>> dump =
        objects -> {
          skipped.addAll(
              Dump.read(
                  paths,
                  stdin,
                  namespace,
                  normaliser,
                  families,
                  objects.andThen(one -> count.addAndGet(Kind.NAMESPACE.is(one.getId()) ? 0 : 1))));
          if (count.get() == 0 && emptied.isEmpty()) {
            throw new Problem(
                "There is no object of %s in %s. %s"
                    .formatted(
                        families.stream().map(ApiFamily::group).collect(joining(" or ")),
                        Joiner.on(", ").join(paths),
                        skipped.stream()
                            .findFirst()
                            .map(ApiFamily::skipped)
                            .orElse("Check the dump.")));
          }
        };
    Ingest.Receipt receipt =
        Ingest.publish(topics, cluster, rulesVersion, families, dump, asOf, emptied, key);
    return new Result(count.get(), skipped, receipt);
  }

  /** Both families have a ReferenceGrant, so the name means that of the first family in use. */
  private Kind kindOf(String typed) {
    return Stream.concat(
            families.stream().flatMap(family -> family.kinds().stream()), Kind.TENANCY.stream())
        .filter(kind -> kind.answersTo(typed))
        .findFirst()
        .orElseGet(() -> Kind.require(typed));
  }
}
