package dev.grantline.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import com.google.common.collect.Iterables;
import dev.grantline.audit.model.KafkaModel;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Window;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.topology.AccessTopology;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ReplicaInfo;
import org.apache.kafka.common.TopicPartition;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One cluster's long log: evaluating it, verifying it, and asking it. */
final class LongLogBenchmark {
  private final Testbed site;
  private final Topics topics;
  private final int size;
  private final RandomEvents churn;

  LongLogBenchmark(Testbed site, long seed, int size) {
    this.site = site;
    this.topics = site.topics();
    this.size = size;
    this.churn = new RandomEvents(seed, Math.max(1, size / RandomEvents.EVENTS_PER_TENANT));
  }

  void run() throws Exception {
    try (SimulatedBridge bridge = new SimulatedBridge(topics, Testbed.CLUSTER);
        Offsets offsets = new Offsets(topics.kafka())) {
      bridge.snapshot(Testbed.CLUSTER, churn.start());
      write(bridge, size);
      Instant midway = Instant.now();
      Measurements.print("an event, before compression", (double) bridge.bytes() / size, "bytes");

      double baseline;
      try (Offsets bare = new Offsets(Materialise.beside(topics.kafka()))) {
        Process job = site.start(site.inPlaceOf(Materialise.class, "topology"));
        baseline = rate("a job that only materialises", job, bridge, bare);
        Testbed.stop(job);
      }
      ProcessBuilder command =
          site.launcher("topology", "--http", Loopback.HOST + ":" + Loopback.freePort());
      Process topology = site.start(command);
      Measurements.print(
          "topology over that job", rate("topology", topology, bridge, offsets) / baseline, "");
      Measurements.print("topology: peak memory", Testbed.peakMebibytes(topology), "MiB");
      volumes();
      verify();

      long trail = offsets.end(topics.partition(Topic.ACCESS, Testbed.CLUSTER));
      write(bridge, (int) Math.max(0, 1.05 * size * size / trail - size));
      Measurements.await("the topology", () -> bridge.isAppliedIn(offsets.applied()));
      Testbed.stop(topology);
      ask(midway);
    }
  }

  private void write(SimulatedBridge bridge, int events) {
    for (int n = 1; n <= events; n++) {
      bridge.append(Testbed.CLUSTER, churn.get());
      if (n % 1_000 == 0) {
        bridge.commit();
      }
    }
    bridge.heartbeat(Testbed.CLUSTER);
    bridge.commit();
  }

  /** From a job's first commit to its last, so that starting a JVM counts for neither. */
  private double rate(String name, Process job, SimulatedBridge bridge, Offsets offsets)
      throws Exception {
    TopicPartition log = topics.partition(Topic.EVENTS, Testbed.CLUSTER);
    Measurements.await("a first commit", () -> offsets.applied().getOrDefault(log, 0L) > 0);
    long skipped = requireNonNull(offsets.applied().get(log));
    double cpu = Testbed.cpuSeconds(job);
    double seconds =
        Measurements.seconds(
            () -> Measurements.await(name, () -> bridge.isAppliedIn(offsets.applied())));
    long events = offsets.end(log) - skipped;
    Measurements.print(name, events / seconds, "events/s");
    Measurements.print(
        name + ": CPU per event", (Testbed.cpuSeconds(job) - cpu) * 1e6 / events, "µs");
    return events / seconds;
  }

  /** What each topic holds, for every event of the log. */
  private void volumes() throws Exception {
    try (Admin admin = topics.kafka().admin();
        Offsets offsets = new Offsets(topics.kafka())) {
      Map<TopicPartition, ReplicaInfo> replicas =
          requireNonNull(admin.describeLogDirs(List.of(1)).allDescriptions().get().get(1))
              .values()
              .iterator()
              .next()
              .replicaInfos();
      int partition = topics.partition(Topic.EVENTS, Testbed.CLUSTER).partition();
      for (String topic :
          Iterables.concat(
              Stream.of(Topic.EVENTS, Topic.ACCESS, Topic.DESIRED).map(topics::name).toList(),
              AccessTopology.changelogs(topics.kafka()))) {
        TopicPartition home = new TopicPartition(topic, partition);
        Measurements.print(
            topic + ", per event",
            (double) offsets.end(home) / size,
            "records of %d bytes on disk"
                .formatted(requireNonNull(replicas.get(home)).size() / offsets.end(home)));
      }
    }
  }

  private void verify() throws Exception {
    double reading = site.time(site.inPlaceOf(ReadAndDecode.class, "audit", "verify"));
    double verifying = site.time(site.launcher("audit", "verify"));
    Measurements.print("reading and decoding the events", reading, "s");
    Measurements.print("audit verify", verifying, "s");
    Measurements.print("audit verify over reading", verifying / reading, "");
  }

  /** Over the whole log, with the cache caught up. */
  private void report() throws Exception {
    Path folder = site.file("review");
    String until = Instant.now().toString();
    ProcessBuilder command =
        site.launcher(
            "audit",
            "report",
            "-n",
            "provider-0",
            "--since",
            "2000-01-01",
            "--until",
            until,
            folder.toString());
    Measurements.print(
        "audit report of one namespace", Measurements.median(3, () -> site.time(command)), "s");
    JsonNode review = JsonMapper.shared().readTree(folder.resolve("report.json"));
    Measurements.print(
        "changes in it",
        (double) review.path("accessChanges").size() + review.path("permissionChanges").size(),
        "");
  }

  private void ask(Instant at) throws Exception {
    try (Offsets offsets = new Offsets(topics.kafka())) {
      Measurements.print(
          "access records",
          (double) offsets.end(topics.partition(Topic.ACCESS, Testbed.CLUSTER)),
          "");
    }
    ProcessBuilder command =
        site.launcher("audit", "access", "-n", "provider-0", "--at", at.toString());
    Measurements.print("audit access --at, catching up from nothing", site.time(command), "s");
    Measurements.print(
        "audit access --at, caught up", Measurements.median(5, () -> site.time(command)), "s");
    report();
    try (Model model = new KafkaModel(topics, site.file("cache").resolve("grantline"))) {
      model.catchUp(at, (done, total) -> {});
      Filter filter = new Filter(List.of(), "provider-0", null, null, null);
      Callable<Integer> query =
          () ->
              model
                  .cache()
                  .read(
                      sql ->
                          new Queries(sql)
                              .access(filter, Window.at(at, Instant.now()))
                              .items()
                              .size());
      Measurements.print(
          "its query", 1e3 * Measurements.median(5, () -> Measurements.seconds(query::call)), "ms");
      Verify.verify(query.call() > 0, "the query found nothing");
      Measurements.print("accesses in its answer", query.call(), "");
    }
  }
}
