package dev.grantline.bridge;

import static java.util.stream.Collectors.joining;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.SigningKey;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Publishes a dump as a snapshot of a cluster that is fed from files. */
public final class Ingest {
  private static final Source FILES = new Source(null);

  /**
   * What a dump did to the log.
   *
   * @param records how many objects were logged as new, changed or gone
   */
  public record Receipt(long records, Head head) {}

  private Ingest() {}

  /**
   * A dump that is written only in part counts for nothing, and can be published again.
   *
   * @param asOf when the dump was taken
   * @param emptied kinds that the user confirms have no objects left
   */
  public static Receipt publish(
      Topics topics,
      String cluster,
      int rulesVersion,
      List<ObjectState> objects,
      Instant asOf,
      Set<Kind> emptied) {
    return publish(
        () -> topics,
        cluster,
        rulesVersion,
        ApiFamily.DEFAULT,
        objects::forEach,
        asOf,
        emptied,
        null);
  }

  /**
   * The same for a dump of any size, which hands over its objects before the topics are opened.
   * With a key, the snapshot is signed.
   */
  public static Receipt publish(
      Supplier<Topics> topics,
      String cluster,
      int rulesVersion,
      Set<ApiFamily> families,
      Consumer<Consumer<ObjectState>> dump,
      Instant asOf,
      Set<Kind> emptied,
      @Nullable SigningKey key) {
    try (Listing listing = new Listing();
        Listing tenancy = new Listing()) {
      dump.accept(
          object -> (object.getId().getNamespace().isEmpty() ? tenancy : listing).add(object));
      List<Kind> kinds = families.stream().flatMap(family -> family.kinds().stream()).toList();
      return writeSnapshot(
          topics.get(), cluster, rulesVersion, kinds, listing, tenancy, asOf, emptied, key);
    }
  }

  private static Receipt writeSnapshot(
      Topics topics,
      String cluster,
      int rulesVersion,
      List<Kind> covered,
      Listing objects,
      Listing tenancy,
      Instant asOf,
      Set<Kind> emptied,
      @Nullable SigningKey key) {
    try (LogWriter log =
        LogWriter.open(
            topics,
            cluster,
            rulesVersion,
            key,
            head -> ClusterIdentityCheck.require(head, FILES))) {
      if (asOf.isBefore(log.head().getTime())) {
        throw new Problem(
            "The log of %s already reaches %s, and this dump is as of %s. Ingest dumps oldest first, or correct --as-of."
                .formatted(cluster, log.head().getTime(), asOf));
      }
      // Forgetting a kind in `kubectl get` would otherwise read as the deletion of all its objects.
      Set<Kind> missing = kindsLogged(topics, log, covered);
      boolean hasTemplates = tenancy.kinds().contains(Kind.GRANT_TEMPLATE);
      boolean hadTenancy =
          covered.contains(Kind.REFERENCE_GRANT) && missing.addAll(tenancyLogged(topics, log));
      missing.removeAll(objects.kinds());
      missing.removeAll(tenancy.kinds());
      missing.removeAll(emptied);
      if (!missing.isEmpty()) {
        String kinds =
            missing.stream()
                .map(
                    kind ->
                        kind == Kind.GATEWAY_REFERENCE_GRANT
                            ? kind.qualifiedName()
                            : kind.toString())
                .collect(joining(","));
        throw new Problem(
            "The dump has no %s, though %s had some. Add them to the dump, or if all are gone, confirm with --allow-missing %s."
                .formatted(kinds.replace(",", " and no "), cluster, kinds));
      }
      // As with a bridge, namespaces are logged only for a cluster that has had a template.
      long records =
          hasTemplates || hadTenancy ? log.snapshot(FILES, Kind.TENANCY, tenancy, asOf) : 0;
      return new Receipt(records + log.snapshot(FILES, covered, objects, asOf), log.head());
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private static Set<Kind> tenancyLogged(Topics topics, LogWriter log) {
    boolean everCovered =
        log.head().getCoverage().stream()
            .anyMatch(coverage -> coverage.getKind().equals(Kind.NAMESPACE.qualifiedName()));
    return everCovered ? kindsLogged(topics, log, Kind.TENANCY) : Set.of();
  }

  /** After a snapshot that was cut short, or a loss of the checkpoints, only the log can say. */
  private static Set<Kind> kindsLogged(Topics topics, LogWriter log, List<Kind> covered) {
    ObjectDigestSet digests = log.digests();
    if (log.head().getSequence() > 0 && log.sync().needsFullSnapshot(covered)) {
      try (CheckpointRecovery recovery = new CheckpointRecovery(topics, log.head().getCluster())) {
        digests = recovery.digestsFromLog();
      }
    }
    Set<Kind> kinds = new TreeSet<>();
    for (Kind kind : covered) {
      if (digests.of(kind).iterator().hasNext()) {
        kinds.add(kind);
      }
    }
    return kinds;
  }
}
