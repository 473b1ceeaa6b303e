package dev.grantline.example;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.NullMarked;

/** Prints each revocation in the trail, once for each consumer group, until it is stopped. */
@NullMarked
final class PrintRevocations {
  private PrintRevocations() {}

  /** The arguments are Kafka's address, the trail's topic and the name of a consumer group. */
  public static void main(String[] args) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            args[0],
            "group.id",
            args[2],
            "auto.offset.reset",
            "earliest",
            // Without this, records of aborted transactions would be read as well.
            "isolation.level",
            "read_committed");
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(config, bytes, bytes)) {
      consumer.subscribe(List.of(args[1]));
      while (true) {
        consumer.poll(Duration.ofSeconds(1)).forEach(r -> print(Codec.TRAIL.decode(r.value())));
      }
    }
  }

  private static void print(TrailRecord record) {
    if (record.getBody() instanceof Revocation revocation) {
      String grant = Names.describe(revocation.getCause().getObject());
      System.out.printf(
          "%s: %s revoked %s%n", record.getCluster(), grant, revocation.getAffected());
    }
  }
}
