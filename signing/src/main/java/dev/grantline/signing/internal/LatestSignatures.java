package dev.grantline.signing.internal;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.avro.Head;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * Keeps the latest signature for each stretch of a log that one key's holder wrote without a break.
 * A head's hash covers all that came before it, so the earlier signatures of a stretch add nothing.
 */
public final class LatestSignatures {
  private static final Comparator<HeadSignature> BY_REACH =
      comparingLong((HeadSignature one) -> one.head().getSequence())
          .thenComparingLong(one -> one.signed().getActors());

  private static final Comparator<HeadSignature> IN_ORDER =
      comparingLong((HeadSignature one) -> one.signed().getOwnFrom())
          .thenComparing(BY_REACH)
          .thenComparing(one -> one.key().hex());

  private record Stretch(long ownFrom, VerifyingKey key) {}

  private final Map<String, Map<Stretch, HeadSignature>> clusters = new TreeMap<>();

  /**
   * Of two that reach equally far, the one that was added first stays. Returns whether the stretch
   * now ends at a later record.
   */
  @CanIgnoreReturnValue
  public boolean add(HeadSignature signature) {
    Map<Stretch, HeadSignature> stretches =
        clusters.computeIfAbsent(signature.head().getCluster(), none -> new HashMap<>());
    Stretch stretch = new Stretch(signature.signed().getOwnFrom(), signature.key());
    HeadSignature before = stretches.get(stretch);
    stretches.merge(stretch, signature, BinaryOperator.maxBy(BY_REACH));
    return before == null || before.head().getSequence() < signature.head().getSequence();
  }

  public Set<String> clusters() {
    return clusters.keySet();
  }

  /** Oldest first. */
  public List<HeadSignature> of(String cluster) {
    return clusters.getOrDefault(cluster, Map.of()).values().stream().sorted(IN_ORDER).toList();
  }

  /** The newest that was made at a head's place in the chain. */
  public Optional<HeadSignature> at(Head head) {
    return Streams.findLast(
        of(head.getCluster()).stream().filter(one -> one.head().getHash().equals(head.getHash())));
  }
}
