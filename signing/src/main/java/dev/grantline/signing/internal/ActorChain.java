package dev.grantline.signing.internal;

import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Hash;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Chains one cluster's actors by their hashes, in the topic's order. A copy adds no link. */
public final class ActorChain {
  private final Set<Hash> seen = new HashSet<>();
  private final List<Hash> links = new ArrayList<>(List.of(Hashes.NONE));

  /** Returns whether the record is new. */
  @CanIgnoreReturnValue
  public boolean add(ActorRecord actor) {
    Hash own = Hashes.of(actor);
    boolean isNew = seen.add(own);
    if (isNew) {
      links.add(Hashes.of(Bytes.concat(hash().bytes(), own.bytes())));
    }
    return isNew;
  }

  public long size() {
    return seen.size();
  }

  public Hash hash() {
    return links.get(links.size() - 1);
  }

  /** Whether its first actors are those of a chain with some size and hash. */
  public boolean startsWith(long size, Hash hash) {
    return size >= 0 && size <= size() && links.get((int) size).equals(hash);
  }
}
