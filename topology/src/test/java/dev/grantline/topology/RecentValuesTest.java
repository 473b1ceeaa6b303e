package dev.grantline.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import dev.grantline.rules.evaluator.Shelves;
import dev.grantline.rules.evaluator.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecentValuesTest {
  private final Map<String, byte[]> store = new HashMap<>();
  private final RecentValues recent = new RecentValues();
  private final Table<Long> table = over(recent);

  @Test
  void aWriteLateInALargeRecordIsNotHiddenByAnOlderValue() {
    table.put("changed", 1L);
    table.put("deleted", 1L);

    recent.beginRecord();
    LongStream.range(0, 5_000).forEach(n -> table.put("other-" + n, n));
    table.put("changed", 2L);
    table.delete("deleted");

    assertThat(table.get("changed")).isEqualTo(2L);
    assertThat(table.get("deleted")).isNull();
  }

  @Test
  void aRestartedTaskDoesNotSeeWhatAnAbortTookBack() {
    table.put("count", 1L);
    store.clear();

    assertThat(table.get("count")).isEqualTo(1L);
    assertThat(over(new RecentValues()).get("count")).isNull();
  }

  @Test
  void aShelfReadsAsItsStoreDoesThroughAnyChanges() {
    Shelves stored = new StoreShelves(bytes());
    Shelves shelves = recent.over(stored);
    Random random = new Random(1);
    for (int step = 0; step < 5_000; step++) {
      if (step % 1_500 == 0) {
        recent.beginRecord();
      }
      // One shelf stays short, and the other is about as long as any that is kept.
      boolean crowded = random.nextBoolean();
      String shelf = crowded ? "hub/crowded/" : "hub/bare/";
      shelves.set(shelf, random.nextInt(crowded ? 128 : 3) + "/", random.nextBoolean());
      int limit = random.nextBoolean() ? 1 : Integer.MAX_VALUE;
      assertThat(shelves.on(shelf, limit)).as("step %d", step).isEqualTo(stored.on(shelf, limit));
    }
  }

  private Table<Long> over(RecentValues values) {
    return values.over(bytes(), Longs::toByteArray, Longs::fromByteArray);
  }

  private Table<byte[]> bytes() {
    return new Table<>() {
      @Override
      public byte[] get(String key) {
        return store.get(key);
      }

      @Override
      public void put(String key, byte[] value) {
        store.put(key, value);
      }

      @Override
      public void delete(String key) {
        store.remove(key);
      }

      @Override
      public List<String> keysAfter(String prefix, int limit) {
        return store.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .sorted()
            .limit(limit)
            .map(key -> key.substring(prefix.length()))
            .toList();
      }
    };
  }
}
