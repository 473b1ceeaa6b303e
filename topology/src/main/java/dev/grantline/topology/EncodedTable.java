package dev.grantline.topology;

import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of records, over a table of their bytes. */
record EncodedTable<V>(Table<byte[]> stored, Codec<V> codec) implements Table<V> {
  @Override
  public @Nullable V get(String key) {
    byte[] bytes = stored.get(key);
    return bytes == null ? null : codec.decode(bytes);
  }

  @Override
  public void put(String key, V value) {
    stored.put(key, codec.encode(value));
  }

  @Override
  public void delete(String key) {
    stored.delete(key);
  }

  @Override
  public List<String> keysAfter(String prefix, int limit) {
    return stored.keysAfter(prefix, limit);
  }

  @Override
  public List<String> keysAfter(String prefix, String after, int limit) {
    return stored.keysAfter(prefix, after, limit);
  }
}
