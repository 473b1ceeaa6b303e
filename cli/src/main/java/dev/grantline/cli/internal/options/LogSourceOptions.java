package dev.grantline.cli.internal.options;

import dev.grantline.audit.model.ExportModel;
import dev.grantline.audit.model.KafkaModel;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.model.Sql;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.output.CatchUpProgressBar;
import dev.grantline.schemas.kafka.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say where the log is read from: Kafka, or exports. */
public final class LogSourceOptions {
  @Mixin private Invocation invocation;

  @Mixin private ClusterFilterOption clusters;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Reads an export instead of Kafka. Repeatable, one per site.")
  private List<Path> exports = new ArrayList<>();

  @Mixin private VerifySinceOption verifySince;
  @Mixin private KafkaOptions kafka;

  public List<String> clusters() {
    return clusters.names();
  }

  public List<Path> exports() {
    return exports;
  }

  public Instant verifySince() {
    return verifySince.time();
  }

  public KafkaOptions kafka() {
    return kafka;
  }

  public Model model(ResourceScope resources) {
    return resources.own(
        exports.isEmpty()
            ? modelOf(kafka.existingTopics(resources))
            : new ExportModel(exports, cache(), verifySince()));
  }

  public Model modelOf(Topics topics) {
    return new KafkaModel(topics, cache());
  }

  private Path cache() {
    return invocation.xdgDirectory("XDG_CACHE_HOME", ".cache");
  }

  /** Runs a query once the model has caught up with the log as far as the horizon. */
  public <T> T query(Supplier<Instant> horizon, Function<Sql, T> query) {
    try (ResourceScope resources = new ResourceScope()) {
      Model model = model(resources);
      model.catchUp(horizon.get(), new CatchUpProgressBar(invocation.err()));
      return model.cache().read(query);
    }
  }
}
