package dev.grantline.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.model.KafkaModel;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Window;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.cli.local.KubernetesBinaries;
import dev.grantline.cli.local.LocalCluster;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells the story of one revocation. All that it says about objects, it has read back. */
final class Demo {
  static final String CLUSTER = "demo";
  static final ObjectId GRANT = Kind.REFERENCE_GRANT.id("catalog", "releases");

  private static final List<String> QUESTIONS =
      List.of(
          "./grantline audit history",
          "./grantline audit explain Target/staging -n user",
          "./grantline audit verify");

  /** One condition of one object. */
  record Line(ObjectId object, String type, String verdict, String message) {}

  /** Where the story takes place. */
  interface Stage {
    /** Puts the examples in place, and returns once Grantline has judged them. */
    List<Line> open() throws InterruptedException, IOException;

    /** Deletes the grant, and returns once that has had its effect. */
    List<Line> revoke() throws InterruptedException, IOException;

    /** Commands worth running afterwards. */
    List<String> suggestions();
  }

  private final PrintWriter out;
  private final Lifetime lifetime;

  Demo(PrintWriter out, Lifetime lifetime) {
    this.out = out;
    this.lifetime = lifetime;
  }

  void play(boolean stay) throws InterruptedException, IOException {
    Path directory = Files.createTempDirectory("grantline-demo-");
    lifetime.<AutoCloseable>own(
        () -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE));
    DataDir data = new DataDir(directory);
    Optional<KubernetesBinaries> binaries = KubernetesBinaries.find();
    EmbeddedBroker broker = lifetime.own(EmbeddedBroker.start(data.broker(), 0));
    out.println("Kafka is on " + broker.address());
    Topics topics = TopicSetup.ensure(Kafka.at(broker.address()), 1, null);
    Node node = new Node(lifetime);
    Stage stage = setUp(binaries, node, topics, data);

    out.println(
        "\nA catalog maintainer, a cluster provider and a cluster user share objects through grants:\n");
    List<Line> before = stage.open();
    show(before);

    out.printf("%nThe catalog maintainer deletes %s.%n", Names.describe(GRANT));
    long began = System.nanoTime();
    List<Line> after = stage.revoke();
    out.printf(
        "%d ms later, by way of Kafka:%n%n",
        Duration.ofNanos(System.nanoTime() - began).toMillis());
    show(after.stream().filter(line -> !before.contains(line)).toList());

    out.printf(
        "%nAn auditor asks who had access to the catalog (grantline audit access -n catalog --since 1h):%n%n");
    audit(topics, data.cache());

    if (stay) {
      AuditApi api = lifetime.own(new AuditApi(null));
      api.open(topics, data.cache());
      out.printf(
          "%nSee it on the page: %s/%n",
          node.listen(null, null, Optional.of(api), Optional.empty()));
      out.println("\nThings to try in another terminal, from Grantline's folder:\n");
      Stream.concat(stage.suggestions().stream(), QUESTIONS.stream())
          .forEach(suggestion -> out.println("  " + suggestion));
      out.println("\nCtrl-C stops everything.");
      lifetime.await();
    }
  }

  private void audit(Topics topics, Path cache) {
    Window window = Window.between(null, null, Instant.now());
    try (Model model = new KafkaModel(topics, cache)) {
      model.catchUp(window.horizon(), (done, total) -> {});
      Filter catalog = new Filter(List.of(), GRANT.getNamespace(), null, null, null);
      Terminal.table(
          out,
          List.of("from", "to", "since", "until", "grants"),
          model.cache().read(sql -> new Queries(sql).access(catalog, window)).items().stream()
              .map(
                  access ->
                      List.of(
                          access.from().toString(),
                          access.to().toString(),
                          access.since().toString(),
                          Objects.toString(access.until(), ""),
                          String.join(",", access.grants())))
              .toList());
    }
  }

  private Stage setUp(
      Optional<KubernetesBinaries> binaries, Node node, Topics topics, DataDir directory) {
    node.topology(topics, directory, directory.claim(lifetime));
    if (binaries.isEmpty()) {
      out.println("For a real Kubernetes API, " + KubernetesBinaries.HOW_TO_GET + ".");
      out.println("Without them, the same story is played through `grantline ingest`.");
      return new FileStage(topics, lifetime);
    }
    LocalCluster cluster =
        LocalCluster.start(binaries.get(), directory.root().resolve("cluster"), CLUSTER);
    lifetime.own(cluster);
    out.println("etcd and kube-apiserver are up. The kubeconfig is " + cluster.kubeconfig());
    return new LiveStage(cluster, node, topics, lifetime);
  }

  private void show(List<Line> lines) {
    Terminal.table(
        out,
        List.of("object", "condition", "status", "message"),
        lines.stream()
            .map(
                line ->
                    List.of(
                        Names.describe(line.object()), line.type(), line.verdict(), line.message()))
            .toList());
  }
}
