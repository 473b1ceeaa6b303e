package dev.grantline.schemas;

import com.google.common.hash.Hashing;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Hash;
import java.util.HexFormat;

/** SHA-256, as the chain and the digests use it. */
public final class Hashes {
  /** Stands before a cluster's first record. */
  public static final Hash NONE = new Hash(new byte[32]);

  private Hashes() {}

  public static Hash of(byte[] bytes) {
    return new Hash(Hashing.sha256().hashBytes(bytes).asBytes());
  }

  /** Identifies an actor record, so that copies of it can be recognised. */
  public static Hash of(ActorRecord actor) {
    return of(Codec.ACTOR.encode(actor));
  }

  public static String hex(Hash hash) {
    return HexFormat.of().formatHex(hash.bytes());
  }
}
