package dev.grantline.signing.internal;

import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.SignedHead;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SignedHead} with its signature. It is stored as the signature's 64 bytes and then the
 * encoded record, and those stored bytes are what is signed, so it outlives schema changes.
 */
public final class HeadSignature {
  /** On each head, and on the last log record of each transaction. */
  private static final String HEADER = "grantline-signature";

  private final byte[] stored;
  private final SignedHead signed;

  private HeadSignature(byte[] stored, SignedHead signed) {
    this.stored = stored;
    this.signed = signed;
  }

  /** See {@link SignedHead} for the values. */
  public static HeadSignature sign(
      SigningKey key, Head head, long ownFrom, Instant ownSince, ActorChain actors) {
    SignedHead signed =
        new SignedHead(
            head,
            ownFrom,
            ownSince,
            actors.size(),
            actors.hash(),
            ByteBuffer.wrap(key.verifyingKey().bytes()));
    byte[] message = Codec.SIGNED_HEAD.encode(signed);
    return new HeadSignature(Bytes.concat(key.sign(message), message), signed);
  }

  /** Empty for bytes that do not even have the form of a signature. */
  public static Optional<HeadSignature> parse(byte @Nullable [] stored) {
    return stored == null || stored.length < SigningKey.SIGNATURE_BYTES
        ? Optional.empty()
        : Codec.SIGNED_HEAD
            .tryDecode(messageIn(stored))
            .map(signed -> new HeadSignature(stored, signed));
  }

  /**
   * The signatures in a record's headers. A restored record, or the first that a new signer
   * commits, can have several.
   */
  public static List<HeadSignature> in(Headers headers) {
    return Streams.stream(headers.headers(HEADER))
        .flatMap(header -> parse(header.value()).stream())
        .toList();
  }

  public static boolean isIn(Headers headers) {
    return headers.lastHeader(HEADER) != null;
  }

  public void addTo(Headers headers) {
    headers.add(HEADER, stored);
  }

  /** Whether the key that it names has made it. That says nothing of whose key it is. */
  public boolean isGenuine() {
    return key().verifies(messageIn(stored), Arrays.copyOf(stored, SigningKey.SIGNATURE_BYTES));
  }

  /** Whether the actors that it covers are the first of a chain. */
  public boolean covers(ActorChain actors) {
    return actors.startsWith(signed.getActors(), signed.getActorHash());
  }

  public VerifyingKey key() {
    ByteBuffer key = signed.getPublicKey().duplicate();
    byte[] bytes = new byte[key.remaining()];
    key.get(bytes);
    return VerifyingKey.of(bytes);
  }

  public SignedHead signed() {
    return signed;
  }

  public Head head() {
    return signed.getHead();
  }

  public byte[] stored() {
    return stored.clone();
  }

  private static byte[] messageIn(byte[] stored) {
    return Arrays.copyOfRange(stored, SigningKey.SIGNATURE_BYTES, stored.length);
  }
}
