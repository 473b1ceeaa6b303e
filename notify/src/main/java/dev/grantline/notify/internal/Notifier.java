package dev.grantline.notify.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.kube.Backoff;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.AlertType;
import dev.grantline.schemas.kafka.internal.OpeningsTopic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Delivers alerts to one receiver, at least once and in each cluster's order. An offset is
 * committed only after the receiver has accepted or refused all before it.
 */
public final class Notifier implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(Notifier.class);
  private static final Backoff RETRIES = new Backoff(Duration.ofMillis(250), Duration.ofMinutes(1));
  private static final String STARTING = "joining its consumer group";

  private final Topics topics;
  private final Receiver receiver;
  private final NotifierSettings settings;
  private final InstantSource clock;
  private final String group;
  private final Counter delivered;
  private final Counter refused;
  private final Counter failures;
  private final Thread thread;
  private volatile @Nullable String trouble = STARTING;
  private volatile @Nullable Instant oldestUndelivered;

  public Notifier(
      Topics topics,
      Receiver receiver,
      NotifierSettings settings,
      MeterRegistry meters,
      InstantSource clock) {
    this.topics = topics;
    this.receiver = receiver;
    this.settings = settings;
    this.clock = clock;
    this.group = topics.kafka().notifierGroup(settings.nameFor(receiver));
    BiFunction<String, String, Counter> counter =
        (name, help) ->
            Counter.builder("grantline.notify." + name).description(help).register(meters);
    this.delivered = counter.apply("delivered", "Alerts that the receiver accepted");
    this.refused =
        counter.apply(
            "refused", "Alerts that the receiver refused for good, and that were set aside");
    this.failures = counter.apply("failures", "Requests that failed and will be tried again");
    Gauge.builder("grantline.notify.delay", this::delay)
        .baseUnit("seconds")
        .description("The age of the alert that is being delivered; 0 if none is")
        .register(meters);
    this.thread = Threads.named("notify").newThread(this::keepTrying);
    thread.start();
  }

  /** Why it is not delivering, if it is not. */
  public Optional<String> trouble() {
    return Optional.ofNullable(trouble).map(why -> "notify: " + why);
  }

  private double delay() {
    Instant oldest = oldestUndelivered;
    return oldest == null ? 0 : Duration.between(oldest, clock.instant()).toMillis() / 1e3;
  }

  private void keepTrying() {
    try {
      for (int attempts = 1; ; attempts++) {
        try {
          follow();
        } catch (InterruptException closed) {
          return;
        } catch (RuntimeException e) {
          attempts = trouble == null ? 1 : attempts;
          report(topics.kafka().explain(e).getMessage());
          Thread.sleep(RETRIES.after(Math.min(attempts, 5)).toMillis());
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void follow() throws InterruptedException {
    // Both topics are read whatever the filter, so that a change of filter sends nothing old.
    Set<AlertType> types =
        OpeningsTopic.isUsable(topics, AclOperation.READ)
            ? Set.of(AlertType.values())
            : Set.of(AlertType.REVOCATION);
    try (AlertReader reader = new AlertReader(topics, group, types);
        RecentActors actors = new RecentActors(topics)) {
      reader.join(settings.startedAt());
      while (true) {
        AlertReader.Batch batch = reader.next();
        if (reader.hasJoined()) {
          report(null);
        }
        List<Alert> alerts = batch.alerts().stream().filter(settings::wants).toList();
        if (alerts.isEmpty() || deliver(alerts, reader, actors)) {
          reader.commit(batch);
          oldestUndelivered = null;
        }
        if (!alerts.isEmpty()) {
          reader.idle(settings.format().pauseAfter(alerts));
        }
      }
    }
  }

  /** Returns false if another replica has taken over. */
  private boolean deliver(List<Alert> alerts, AlertReader reader, RecentActors actors)
      throws InterruptedException {
    oldestUndelivered = alerts.get(0).time();
    Duration age = Duration.between(alerts.get(alerts.size() - 1).time(), clock.instant());
    if (!reader.idle(Comparators.min(settings.actorWait(), settings.actorWait().minus(age)))) {
      return false;
    }
    for (Message message :
        settings.format().messages(actors.attribute(alerts), settings.page(), clock.instant())) {
      oldestUndelivered = message.alerts().get(0).time();
      if (!deliver(message, reader)) {
        return false;
      }
    }
    return true;
  }

  private boolean deliver(Message message, AlertReader reader) throws InterruptedException {
    Duration wait = Duration.ZERO;
    for (int attempts = 1; reader.idle(wait); attempts++) {
      Receiver.Answer answer = receiver.post(message, settings.format());
      if (answer.outcome() == Receiver.Outcome.FAILED) {
        failures.increment();
        report(answer.description() + " Trying again.");
        wait = Comparators.max(RETRIES.after(attempts), answer.retryAfter());
        continue;
      }
      report(null);
      if (answer.outcome() == Receiver.Outcome.REFUSED) {
        setAside(message.alerts(), answer);
      } else {
        delivered.increment(message.alerts().size());
      }
      return true;
    }
    return false;
  }

  /** The alerts stay in their topics too, so a full disk loses nothing. */
  private void setAside(List<Alert> alerts, Receiver.Answer answer) {
    refused.increment(alerts.size());
    logger.warn(
        "notify: {} Set aside in {}: {}",
        answer.description(),
        settings.refused(),
        Names.inert(Lists.transform(alerts, Alert::id).toString()));
    try {
      MoreFiles.createParentDirectories(settings.refused());
      Files.write(
          settings.refused(),
          Lists.transform(alerts, alert -> alert.event().toString()),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      logger.warn("notify: cannot write {} ({})", settings.refused(), e.getClass().getSimpleName());
    }
  }

  private void report(@Nullable String next) {
    if (!Objects.equals(next, trouble)) {
      trouble = next;
      logger
          .atLevel(next == null ? Level.INFO : Level.WARN)
          .log("notify: {}", requireNonNullElse(next, "delivering, as the group " + group));
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(3));
  }
}
