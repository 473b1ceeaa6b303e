package dev.grantline.audit.api;

import static java.util.Objects.requireNonNull;

import dev.grantline.audit.model.Cache;
import dev.grantline.audit.model.KafkaModel;
import dev.grantline.audit.model.Model;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A model that opens a new cache when the server's topics were lost and made anew. */
final class ReopeningModel implements Model {
  record Source(Topics topics, Path cache) {}

  private final Supplier<Source> source;
  private @Nullable Source opened;
  private @Nullable Model model;

  /** Readers stay with the old cache until the new one has caught up. */
  private volatile @Nullable Cache caughtUp;

  ReopeningModel(Supplier<Source> source) {
    this.source = source;
  }

  @Override
  public void catchUp(Instant upTo, Meter meter) {
    Source wanted = source.get();
    if (model == null || !wanted.equals(opened)) {
      close();
      model = new KafkaModel(wanted.topics(), wanted.cache());
      opened = wanted;
    }
    model.catchUp(upTo, meter);
    caughtUp = model.cache();
  }

  @Override
  public Cache cache() {
    return requireNonNull(caughtUp);
  }

  @Override
  public void close() {
    Optional.ofNullable(model).ifPresent(Model::close);
    model = null;
  }
}
