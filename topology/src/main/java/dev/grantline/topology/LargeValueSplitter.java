package dev.grantline.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.internal.LargeObjectParts;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each value small enough for a changelog's record. The start of a long value stays under its
 * own key, and the rest goes in numbered pieces to another table.
 */
final class LargeValueSplitter {
  private static final int PIECE = LargeObjectParts.MAX_VALUE_BYTES;

  private final Table<byte[]> pieces;
  private final Table<byte[]> storedCounts;

  /** Few values are long, so an ordinary one costs no read to learn that it is not. */
  private final Map<String, Integer> counts = new HashMap<>();

  LargeValueSplitter(Table<byte[]> table) {
    this.pieces = table.under("piece/");
    this.storedCounts = table.under("count/");
    for (String key : storedCounts.keysAfter("")) {
      counts.put(key, Ints.fromByteArray(requireNonNull(storedCounts.get(key))));
    }
  }

  /** Stores all but the start of a value, and returns that start. Null deletes. */
  byte @Nullable [] split(String key, byte @Nullable [] value) {
    int count = value == null ? 0 : Math.max(0, value.length - 1) / PIECE;
    int countBefore = counts.getOrDefault(key, 0);
    for (int piece = count + 1; piece <= countBefore; piece++) {
      pieces.delete(key + piece);
    }
    if (value == null || count == 0) {
      if (counts.remove(key) != null) {
        storedCounts.delete(key);
      }
      return value;
    }
    for (int piece = 1; piece <= count; piece++) {
      int end = Math.min(value.length, (piece + 1) * PIECE);
      pieces.put(key + piece, Arrays.copyOfRange(value, piece * PIECE, end));
    }
    counts.put(key, count);
    storedCounts.put(key, Ints.toByteArray(count));
    return Arrays.copyOf(value, PIECE);
  }

  byte @Nullable [] join(String key, byte @Nullable [] start) {
    if (start == null || start.length != PIECE) {
      return start;
    }
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    whole.writeBytes(start);
    for (int piece = 1; piece <= counts.getOrDefault(key, 0); piece++) {
      whole.writeBytes(requireNonNull(pieces.get(key + piece)));
    }
    return whole.toByteArray();
  }
}
