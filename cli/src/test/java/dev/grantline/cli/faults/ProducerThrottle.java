package dev.grantline.cli.faults;

import dev.grantline.cli.harness.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;

/**
 * Holds a role in the middle of a large transaction, so that a kill cannot come too late: the role
 * sends small batches, and a quota makes the broker take them slowly.
 */
final class ProducerThrottle {
  private static final double BYTES_PER_SECOND = 1000;

  private final Installation grantline;
  private final String client;

  ProducerThrottle(Installation grantline, String role) {
    this.grantline = grantline;
    this.client = grantline.kafka().prefix() + "-" + role;
  }

  /** The role's {@code --kafka-config}. */
  Path config(String... more) {
    return grantline.file(
        "kafka.properties",
        "client.id=%s%nbatch.size=1024%ncompression.type=none%n%s"
            .formatted(client, String.join("\n", more)));
  }

  void begin() throws ExecutionException, InterruptedException {
    limit(BYTES_PER_SECOND);
  }

  void end() throws ExecutionException, InterruptedException {
    limit(null);
  }

  private void limit(Double rate) throws ExecutionException, InterruptedException {
    try (Admin admin = grantline.kafka().admin()) {
      admin
          .alterClientQuotas(
              Stream.of(client, client + "-StreamThread-1-producer")
                  .map(
                      id ->
                          new ClientQuotaAlteration(
                              new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, id)),
                              List.of(new ClientQuotaAlteration.Op("producer_byte_rate", rate))))
                  .toList())
          .all()
          .get();
    }
  }
}
