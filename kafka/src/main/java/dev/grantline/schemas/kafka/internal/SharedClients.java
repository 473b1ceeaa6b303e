package dev.grantline.schemas.kafka.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.grantline.schemas.kafka.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lets all clusters of a process share one Kafka client of some kind. The first user of a set of
 * topics opens the client, and the last one closes it.
 */
public final class SharedClients<T> {
  private final Function<Topics, T> open;
  private final Consumer<T> close;
  private final Map<Topics, T> clients = new HashMap<>();
  private final Multiset<Topics> users = HashMultiset.create();

  public SharedClients(Function<Topics, T> open, Consumer<T> close) {
    this.open = open;
    this.close = close;
  }

  /** Each call must be followed by one call of {@link #release}. */
  public synchronized T acquire(Topics topics) {
    T client = clients.computeIfAbsent(topics, open);
    users.add(topics);
    return client;
  }

  public synchronized void release(Topics topics) {
    if (users.remove(topics, 1) == 1) {
      close.accept(requireNonNull(clients.remove(topics)));
    }
  }
}
