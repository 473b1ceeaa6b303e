package dev.grantline.schemas.kafka;

import com.google.common.base.Throwables;
import dev.grantline.schemas.Problem;
import javax.security.auth.login.LoginException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns a Kafka client's exception into a message that says what to do about it. */
final class KafkaErrorMessages {
  private KafkaErrorMessages() {}

  static Problem explain(String servers, Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof Problem problem) {
        return problem;
      }
      String remedy = remedy(cause);
      if (remedy != null) {
        return new Problem("Kafka at %s %s".formatted(servers, remedy), failure);
      }
    }
    return new Problem(
        "Kafka at %s failed: %s".formatted(servers, Throwables.getRootCause(failure)), failure);
  }

  private static @Nullable String remedy(Throwable cause) {
    if (cause instanceof TimeoutException) {
      return "does not answer. Check that it is up, that --kafka or GRANTLINE_KAFKA is right, and that --kafka-config has the TLS and SASL settings it needs.";
    }
    if (cause instanceof AuthenticationException) {
      return "refused the sign-in (%s). Check --kafka-config.".formatted(cause.getMessage());
    }
    if (cause instanceof AuthorizationException) {
      return "denied a request (%s). Ask for the ACLs that `grantline topics` prints."
          .formatted(cause.getMessage());
    }
    if (cause instanceof ProducerFencedException
        || cause instanceof InvalidProducerEpochException) {
      return "fenced this writer: another took over, or a transaction outlasted --transaction-timeout.";
    }
    if (cause instanceof PolicyViolationException) {
      return "refused a topic by its policy (%s). Check --partitions and --replication-factor, or ask for the topics that `grantline topics` prints. The log must be kept without limit."
          .formatted(cause.getMessage());
    }
    if (cause instanceof RecordTooLargeException) {
      return "refused a record as too large (%s). Every topic needs a max.message.bytes of at least Kafka's default, 1048588."
          .formatted(cause.getMessage());
    }
    if (cause instanceof LoginException
        || (cause instanceof ConfigException
            && String.valueOf(cause.getMessage()).endsWith("could not be found."))) {
      return "cannot be signed in to (%s). Check --kafka-config, and that any plug-in's jar is in Grantline's plugins folder or in GRANTLINE_CLASSPATH."
          .formatted(cause.getMessage());
    }
    if (cause instanceof ConfigException) {
      return "cannot be used with these settings (%s). Check --kafka and --kafka-config."
          .formatted(cause.getMessage());
    }
    return null;
  }
}
