package dev.grantline.audit.evidence;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.SignedHead;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.VerifyingKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks the signatures on one cluster's log. With keys, everything since signing began must be
 * signed by one of them. Without, the signatures must only fit the log, whoever made them.
 */
final class SignatureCheck {
  private final String cluster;
  private final Set<VerifyingKey> keys;
  private final Instant since;
  private final ActorChain actors;
  private final List<HeadSignature> counted = new ArrayList<>();
  private final Set<VerifyingKey> otherKeys = new LinkedHashSet<>();
  private final List<String> findings = new ArrayList<>();

  SignatureCheck(String cluster, Set<VerifyingKey> keys, Instant since, ActorChain actors) {
    this.cluster = cluster;
    this.keys = keys;
    this.since = since;
    this.actors = actors;
  }

  /** Takes the signatures oldest first, each with whether the chain has the hash that it names. */
  void add(HeadSignature signature, boolean inChain) {
    Head head = signature.head();
    if (!signature.isGenuine()) {
      report(
          head.getTime(),
          "The signature on record %d was altered or forged.".formatted(head.getSequence()));
    } else if (!inChain) {
      report(
          head.getTime(),
          "Record %d is not the one that was signed: the log was cut short or rewritten."
              .formatted(head.getSequence()));
    } else {
      if (!signature.covers(actors)) {
        report(
            head.getTime(),
            "The actors are not the %d that were signed: one was altered, removed or put in among them."
                .formatted(signature.signed().getActors()));
      }
      if (keys.isEmpty() || keys.contains(signature.key())) {
        count(signature);
      } else {
        otherKeys.add(signature.key());
      }
    }
  }

  private void count(HeadSignature signature) {
    SignedHead next = signature.signed();
    long unsigned = counted.isEmpty() ? next.getOwnFrom() : newest().head().getSequence() + 1;
    if (!keys.isEmpty() && unsigned < next.getOwnFrom()) {
      report(next.getOwnSince(), notSigned(unsigned, next.getOwnFrom() - 1));
    }
    counted.add(signature);
  }

  /**
   * @param sequence that of the log's last record
   * @param hash that record's. A forger can give a later record a lower sequence.
   * @param exported the head in an export; null for Kafka's, which heartbeats renew unsigned
   */
  List<String> finish(long sequence, Hash hash, @Nullable Head exported) {
    if (counted.isEmpty()) {
      if (!keys.isEmpty()) {
        findings.add("No signature is by the key given." + otherKeys());
      }
      return findings;
    }
    SignedHead newest = newest().signed();
    Head head = newest.getHead();
    if (head.getSequence() < sequence) {
      if (!keys.isEmpty()) {
        findings.add(notSigned(head.getSequence() + 1, sequence));
      }
    } else if (!keys.isEmpty() && !head.getHash().equals(hash)) {
      findings.add(
          "The log goes on after record %d, the last that is signed, with forged records."
              .formatted(head.getSequence()));
    } else if (exported != null && !exported.equals(head)) {
      findings.add(
          "The export's head, which says when the cluster was last heard, is not the one that was signed.");
    }
    if (!keys.isEmpty() && newest.getActors() < actors.size()) {
      findings.add(
          "Actors that are not signed: %d. They were forged, or recorded after the last bridge or ingest with the key."
              .formatted(actors.size() - newest.getActors()));
    }
    return findings;
  }

  /** Null if no signature counts. */
  Verification.@Nullable Signed reach() {
    if (counted.isEmpty()) {
      return null;
    }
    Head head = newest().head();
    return new Verification.Signed(
        counted.get(0).signed().getOwnFrom(),
        head.getSequence(),
        requireNonNullElse(Checkpoints.lastHeard(head), head.getTime()),
        newest().signed().getActors(),
        counted.stream().map(one -> one.key().fingerprint()).distinct().toList(),
        !keys.isEmpty());
  }

  List<String> notes() {
    Verification.Signed reach = reach();
    List<String> notes = new ArrayList<>();
    if (reach != null && !reach.keysGiven()) {
      notes.add(
          "Warning: %s is signed, but anyone could have signed it. Pass --key to check whose key it was."
              .formatted(cluster));
    }
    if (reach != null && reach.from() > 1) {
      notes.add(
          "Records 1 to %d of %s are from before these signatures, which show only that they have not changed since."
              .formatted(reach.from() - 1, cluster));
    }
    return notes;
  }

  private HeadSignature newest() {
    return counted.get(counted.size() - 1);
  }

  private String notSigned(long from, long to) {
    return "Records %d to %d are not signed by the key given: they were forged, or written without it.%s"
        .formatted(from, to, otherKeys());
  }

  private String otherKeys() {
    return otherKeys.isEmpty()
        ? ""
        : otherKeys.stream()
            .map(VerifyingKey::fingerprint)
            .collect(joining(", ", " Other keys have signed: ", "."));
  }

  private void report(Instant time, String finding) {
    if (!time.isBefore(since)) {
      findings.add(finding + HashChainCheck.wayPast(time));
    }
  }
}
