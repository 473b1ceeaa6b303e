package dev.grantline.sink;

import static dev.grantline.sink.ApiWrite.Urgency.OTHER;
import static dev.grantline.sink.ApiWrite.Urgency.REFUSAL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairWriteQueueTest {
  private final FairWriteQueue<String> queue = new FairWriteQueue<>();

  @Test
  void refusalsGoFirstAndNamespacesTakeTurns() {
    List.of("a1", "a2", "a3").forEach(item -> queue.add(item, OTHER, "a"));
    queue.add("b1", OTHER, "b");
    queue.add("refusal", REFUSAL, "c");

    assertThat(drain()).containsExactly("refusal", "a1", "b1", "a2", "a3");
  }

  @Test
  void anItemKeepsItsPlaceUnlessItsUrgencyChanges() {
    List.of("1", "2", "3", "1").forEach(item -> queue.add(item, OTHER, "a"));
    queue.add("3", REFUSAL, "a");

    assertThat(queue.size()).isEqualTo(3);
    assertThat(drain()).containsExactly("3", "1", "2");
  }

  @Test
  void removingANamespacesLastItemEndsItsTurn() {
    queue.add("a1", OTHER, "a");
    queue.add("b1", OTHER, "b");

    queue.remove("a1");

    assertThat(drain()).containsExactly("b1");
  }

  @Test
  void anItemThatKeepsLeavingAndReturningIsServedOnce() {
    List.of("stays", "leaves").forEach(item -> queue.add(item, OTHER, "a"));
    for (int i = 0; i < 10; i++) {
      queue.remove("returns");
      queue.add("returns", OTHER, "a");
    }
    queue.remove("leaves");

    assertThat(drain()).containsExactly("stays", "returns");
  }

  private List<String> drain() {
    return Stream.generate(() -> queue.poll(OTHER, lane -> false, lane -> false))
        .takeWhile(Objects::nonNull)
        .toList();
  }
}
