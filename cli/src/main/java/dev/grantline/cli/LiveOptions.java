package dev.grantline.cli;

import dev.grantline.audit.model.Holdings;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.gate.check.Inventory;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code --live} flag, and the fleet's current objects, from the log. */
final class LiveOptions {

  @Mixin private Invocation invocation;

  @Option(
      names = "--live",
      description = "Reads the fleet's objects from the log. --from implies it.")
  private boolean live;

  @Option(
      names = "--stale-after",
      paramLabel = "DURATION",
      description = "Names a cluster that has been silent for longer. Default: 5m.")
  private Duration staleAfter = Duration.ofMinutes(5);

  @Mixin private EvidenceOptions evidence;

  boolean isWanted() {
    return live || !evidence.exports().isEmpty();
  }

  List<String> clusters() {
    return evidence.clusters();
  }

  /** From a server if there is one, or else from the log itself. */
  Inventory inventory(ServerOptions server) {
    Terms terms =
        new Terms(Instant.now())
            .with("cluster", clusters())
            .with("stale-after", staleAfter.toSeconds() + "s" + staleAfter.toMillisPart() + "ms");
    return server
        .client()
        .map(client -> served(client.inventory(terms)))
        .orElseGet(() -> read(sql -> inventory(sql)));
  }

  /** Catches up, then asks. */
  <T> T read(Function<Sql, T> question) {
    try (Lifetime lifetime = new Lifetime()) {
      Model model = evidence.model(lifetime);
      model.catchUp(Instant.now().minus(staleAfter), new ProgressBar(invocation.err()));
      return model.cache().read(question);
    }
  }

  Inventory inventory(Sql sql) {
    return inventory(
        Holdings.holders(sql, clusters()).stream()
            .map(cluster -> Holdings.of(sql, cluster, staleAfter))
            .toList());
  }

  private Inventory served(Answer<Holdings> answer) {
    answer.notes().forEach(note -> invocation.err().println(Names.inert(note)));
    return inventory(answer.items());
  }

  private static Inventory inventory(List<Holdings> fleet) {
    Map<String, List<ObjectState>> objects = new TreeMap<>();
    Map<String, String> doubts = new TreeMap<>();
    for (Holdings holdings : fleet) {
      objects.put(holdings.cluster(), holdings.objects());
      Optional.ofNullable(holdings.doubt())
          .ifPresent(doubt -> doubts.put(holdings.cluster(), doubt));
    }
    return new Inventory(objects, doubts);
  }
}
