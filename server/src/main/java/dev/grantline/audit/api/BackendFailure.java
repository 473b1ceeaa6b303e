package dev.grantline.audit.api;

import dev.grantline.audit.Refusal;
import dev.grantline.schemas.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a failure of Kafka or the cache into a 503. Only the operator is shown the cause. */
final class BackendFailure {
  private static final Logger logger = LoggerFactory.getLogger(BackendFailure.class);

  private BackendFailure() {}

  static Refusal of(Problem cause) {
    if (cause instanceof Refusal meantForCallers) {
      return meantForCallers;
    }
    logger.warn("A request got no answer: {}", cause.getMessage());
    return Refusal.unavailable(
        "This server cannot read Kafka or its cache. Try again; its log says why.");
  }
}
