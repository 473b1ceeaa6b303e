package dev.grantline.cli;

import dev.grantline.audit.model.ExportModel;
import dev.grantline.audit.model.KafkaModel;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Window;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say where the log is read from: Kafka, or exports. */
final class EvidenceOptions {
  @Mixin private Invocation invocation;

  @Mixin private ClusterFilter clusters;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Reads an export instead of Kafka. Repeatable, one per site.")
  private List<Path> exports = new ArrayList<>();

  @Mixin private KafkaOptions kafka;

  List<String> clusters() {
    return clusters.names();
  }

  List<Path> exports() {
    return exports;
  }

  Topics topics(Lifetime lifetime) {
    return TopicSetup.existing(kafka.withHistory(lifetime));
  }

  Model model(Lifetime lifetime) {
    return lifetime.own(
        exports.isEmpty() ? modelOf(topics(lifetime)) : new ExportModel(exports, cache()));
  }

  Model modelOf(Topics topics) {
    return new KafkaModel(topics, cache());
  }

  private Path cache() {
    return invocation.xdgDirectory("XDG_CACHE_HOME", ".cache");
  }

  /** Catches up, then asks. */
  <T> T ask(Window window, Function<Queries, T> question) {
    try (Lifetime lifetime = new Lifetime()) {
      Model model = model(lifetime);
      model.catchUp(window.horizon(), new ProgressBar(invocation.err()));
      return model.cache().read(sql -> question.apply(new Queries(sql)));
    }
  }
}
