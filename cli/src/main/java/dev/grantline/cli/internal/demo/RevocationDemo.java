package dev.grantline.cli.internal.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.model.KafkaModel;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Window;
import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.output.TextTable;
import dev.grantline.cli.internal.roles.HttpServerOptions;
import dev.grantline.cli.internal.roles.RoleRunner;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs and narrates one revocation. Every status that it prints was read back from the system. */
record RevocationDemo(PrintWriter out, ResourceScope resources) {
  static final String CLUSTER = "demo";
  static final ObjectId GRANT = Kind.REFERENCE_GRANT.id("catalog", "releases");

  private static final List<String> QUESTIONS =
      List.of(
          "./grantline audit history",
          "./grantline audit explain Target/staging -n user",
          "./grantline audit verify");

  /** One condition of one object. */
  record ConditionRow(ObjectId object, String type, String verdict, String message) {
    List<String> cells() {
      return List.of(Names.describe(object), type, verdict, message);
    }
  }

  /** What holds the objects: a real API server, or dumps that are ingested. */
  interface Backend {
    /** Puts the examples in place, and returns once Grantline has judged them. */
    List<ConditionRow> applyExamples() throws InterruptedException, IOException;

    /** Deletes the grant, and returns once that has had its effect. */
    List<ConditionRow> revoke() throws InterruptedException, IOException;

    /** Commands worth running afterwards. */
    List<String> suggestions();
  }

  void play(boolean stay) throws InterruptedException, IOException {
    Path directory = Files.createTempDirectory("grantline-demo-");
    resources.<AutoCloseable>own(
        () -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE));
    DataDir data = new DataDir(directory);
    Optional<KubernetesBinaries> binaries = KubernetesBinaries.find();
    EmbeddedBroker broker = resources.own(EmbeddedBroker.start(data.broker(), 0));
    out.println("Kafka is on " + broker.address());
    Topics topics = TopicSetup.ensure(Kafka.at(broker.address()), 1, null);
    RoleRunner runner = new RoleRunner(resources);
    Backend backend = setUp(binaries, runner, topics, data);

    out.println(
        "\nA catalog maintainer, a cluster provider and a cluster user share objects through grants:\n");
    List<ConditionRow> before = backend.applyExamples();
    show(before);

    out.printf("%nThe catalog maintainer deletes %s.%n", Names.describe(GRANT));
    long began = System.nanoTime();
    List<ConditionRow> after = backend.revoke();
    long millis = Duration.ofNanos(System.nanoTime() - began).toMillis();
    out.printf("%d ms later, by way of Kafka:%n%n", millis);
    show(after.stream().filter(line -> !before.contains(line)).toList());

    out.printf(
        "%nAn auditor asks who had access to the catalog (grantline audit access -n catalog --since 1h):%n%n");
    audit(topics, data.cache());

    if (stay) {
      AuditApi api = resources.own(new AuditApi(null));
      api.open(topics, data.cache());
      String url = runner.listen(new HttpServerOptions(), Optional.of(api), Optional.empty());
      out.printf("%nSee it on the page: %s/%n", url);
      out.println("\nThings to try in another terminal, from Grantline's folder:\n");
      Stream.concat(backend.suggestions().stream(), QUESTIONS.stream())
          .forEach(suggestion -> out.println("  " + suggestion));
      out.println("\nCtrl-C stops everything.");
      resources.runUntilFailure();
    }
  }

  private void audit(Topics topics, Path cache) {
    Window window = Window.between(null, null, Instant.now());
    try (Model model = new KafkaModel(topics, cache)) {
      model.catchUp(window.horizon(), (done, total) -> {});
      Filter catalog = new Filter(List.of(), GRANT.getNamespace(), null, null, null);
      var answer = model.cache().read(sql -> new Queries(sql).access(catalog, window));
      List<List<String>> rows = new ArrayList<>();
      for (var access : answer.items()) {
        String grants = String.join(",", access.grants());
        var cells = Stream.of(access.from(), access.to(), access.since(), access.until(), grants);
        rows.add(cells.map(cell -> Objects.toString(cell, "")).toList());
      }
      TextTable.print(out, List.of("from", "to", "since", "until", "grants"), rows);
    }
  }

  private Backend setUp(
      Optional<KubernetesBinaries> binaries, RoleRunner runner, Topics topics, DataDir directory) {
    runner.startTopology(topics, directory, directory.claim(resources));
    if (binaries.isEmpty()) {
      out.println("For a real Kubernetes API, " + KubernetesBinaries.HOW_TO_GET + ".");
      out.println("Without them, the same story is played through `grantline ingest`.");
      return new IngestBackend(topics, resources);
    }
    LocalCluster cluster =
        LocalCluster.start(binaries.get(), directory.root().resolve("cluster"), CLUSTER);
    resources.own(cluster);
    out.println("etcd and kube-apiserver are up. The kubeconfig is " + cluster.kubeconfig());
    return new ApiServerBackend(cluster, runner, topics, resources);
  }

  private void show(List<ConditionRow> rows) {
    List<String> header = List.of("object", "condition", "status", "message");
    TextTable.print(out, header, rows.stream().map(ConditionRow::cells).toList());
  }
}
