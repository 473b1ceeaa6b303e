package dev.grantline.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import dev.grantline.rules.Match;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The objects of one consistent list, compressed. Once it is filled, any thread may read it. */
final class ListedObjects {
  private final Map<String, byte[]> byName = new HashMap<>();
  private final Map<Long, List<String>> namesByPair = new HashMap<>();

  /** A rollout asks for one Profile again and again, and its selector may be long. */
  private final Cache<String, ObjectState> unpacked =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(16).softValues().build();

  void add(ObjectState object) {
    String name = object.getId().getName();
    byName.put(
        name, ObjectCompressor.pack(name, Codec.OBJECT.encode(ObjectTrimmer.forRules(object))));
    Optional<Long> pair = pairOf(object).map(ListedObjects::hash);
    pair.ifPresent(hash -> namesByPair.computeIfAbsent(hash, none -> new ArrayList<>(1)).add(name));
  }

  @Nullable ObjectState object(String name) {
    byte[] packed = byName.get(name);
    return packed == null
        ? null
        : unpacked
            .asMap()
            .computeIfAbsent(
                name, same -> Codec.OBJECT.decode(ObjectCompressor.unpack(name, packed)));
  }

  /** The objects that were generated for the {@link Match} or {@link Tenancy} with this key. */
  List<ObjectState> generatedFor(String pair) {
    return namesByPair.getOrDefault(hash(pair), List.of()).stream()
        .map(this::object)
        .filter(Objects::nonNull)
        .filter(object -> pairOf(object).filter(pair::equals).isPresent())
        .toList();
  }

  private static Optional<String> pairOf(ObjectState object) {
    return Match.of(object).map(Match::key).or(() -> Tenancy.of(object).map(Tenancy::key));
  }

  static long hash(String key) {
    return Hashing.sha256().hashString(key, UTF_8).asLong();
  }
}
