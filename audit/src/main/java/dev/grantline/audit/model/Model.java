package dev.grantline.audit.model;

import java.time.Instant;

/** The data that audit queries read: a SQLite cache that is filled from Kafka or from exports. */
public interface Model extends AutoCloseable {
  /** Is told how far a catch-up has come, for a progress bar. */
  interface Meter {
    void at(long done, long total);
  }

  /** Reads what is new into the cache, after waiting briefly for heartbeats that cover a time. */
  void catchUp(Instant upTo, Meter meter);

  Cache cache();

  @Override
  void close();
}
