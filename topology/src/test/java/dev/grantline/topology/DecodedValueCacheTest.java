package dev.grantline.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import dev.grantline.rules.evaluator.Shelves;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.internal.InMemoryTable;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DecodedValueCacheTest {
  private final Table<byte[]> store = new InMemoryTable<>();
  private final DecodedValueCache recent = new DecodedValueCache();
  private final Table<Long> table = over(recent);

  @Test
  void aWriteLateInASliceIsNotHiddenByAnOlderValue() {
    table.put("changed", 1L);
    table.put("deleted", 1L);

    recent.beginSlice();
    LongStream.range(0, 5_000).forEach(n -> table.put("other-" + n, n));
    table.put("changed", 2L);
    table.delete("deleted");

    assertThat(table.get("changed")).isEqualTo(2L);
    assertThat(table.get("deleted")).isNull();
  }

  @Test
  void aRestartedTaskDoesNotSeeWhatAnAbortTookBack() {
    table.put("count", 1L);
    store.delete("count");

    assertThat(table.get("count")).isEqualTo(1L);
    assertThat(over(new DecodedValueCache()).get("count")).isNull();
  }

  @Test
  void aShelfReadsAsItsStoreDoesThroughAnyChanges() {
    Shelves stored = new StoreBackedIndex(store);
    Shelves shelves = recent.over(stored);
    Random random = new Random(1);
    for (int step = 0; step < 5_000; step++) {
      if (step % 1_500 == 0) {
        recent.beginSlice();
      }
      // One shelf stays short, and the other is about as long as any that is kept.
      boolean crowded = random.nextBoolean();
      String shelf = crowded ? "hub/crowded/" : "hub/bare/";
      shelves.set(shelf, random.nextInt(crowded ? 128 : 3) + "/", random.nextBoolean());
      int limit = random.nextBoolean() ? 1 : Integer.MAX_VALUE;
      assertThat(shelves.on(shelf, limit)).as("step %d", step).isEqualTo(stored.on(shelf, limit));
      String after = random.nextInt(128) + "/";
      assertThat(shelves.on(shelf, after, limit)).isEqualTo(stored.on(shelf, after, limit));
    }
  }

  private Table<Long> over(DecodedValueCache values) {
    return values.over(store, Longs::toByteArray, Longs::fromByteArray);
  }
}
