package dev.grantline.cli.internal.demo;

import static dev.grantline.cli.internal.demo.RevocationDemo.CLUSTER;

import dev.grantline.bridge.Ingest;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.demo.RevocationDemo.ConditionRow;
import dev.grantline.cli.internal.roles.ProgressWaiter;
import dev.grantline.cli.local.PackagedManifests;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.manifest.Dump;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The demo without an API server: two dumps, the second of which lacks the grant. */
record IngestBackend(Topics topics, ResourceScope resources) implements RevocationDemo.Backend {
  @Override
  public List<ConditionRow> applyExamples() throws InterruptedException, IOException {
    return ingest(object -> true);
  }

  @Override
  public List<ConditionRow> revoke() throws InterruptedException, IOException {
    return ingest(object -> !object.getId().equals(RevocationDemo.GRANT));
  }

  @Override
  public List<String> suggestions() {
    return List.of(
        "export GRANTLINE_KAFKA=" + topics.kafka().servers(),
        "./grantline ingest --cluster demo examples   # grants again");
  }

  private List<ConditionRow> ingest(Predicate<ObjectState> kept)
      throws InterruptedException, IOException {
    List<Manifest> manifests = new ArrayList<>();
    for (String example : PackagedManifests.EXAMPLES) {
      try (InputStream text = PackagedManifests.open(example)) {
        manifests.addAll(Manifests.parse(example, text));
      }
    }
    List<ObjectState> objects =
        Dump.objects(manifests, null, Normaliser.PLAIN).stream().filter(kept).toList();
    Head head =
        Ingest.publish(topics, CLUSTER, Rule.VERSION, objects, Instant.now(), Set.of()).head();
    ProgressWaiter.awaitProgress(topics, head, resources);
    SortedMap<String, byte[]> latest = new TreeMap<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      var desired = topics.partition(Topic.DESIRED, CLUSTER);
      reader.read(desired, 0, record -> latest.compute(record.key(), (key, old) -> record.value()));
    }
    List<ConditionRow> rows = new ArrayList<>();
    for (byte[] value : latest.values()) {
      if (Codec.DESIRED.decode(value).getBody() instanceof DesiredStatus status
          && (Kind.RELEASE.is(status.getId()) || Kind.TARGET.is(status.getId()))) {
        for (var shown : status.getConditions()) {
          String verdict = (shown.getStatus() ? "True/" : "False/") + shown.getReason();
          rows.add(new ConditionRow(status.getId(), shown.getType(), verdict, shown.getMessage()));
        }
      }
    }
    return rows;
  }
}
