package dev.grantline.cli.internal.gate;

import com.google.common.base.Ascii;
import dev.grantline.audit.model.Holdings;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.options.ApiClientOptions;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.gate.check.Inventory;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code --live} flag, which takes the fleet's current objects from the log. */
final class LiveInventoryOptions {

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

  @Mixin private LogSourceOptions logSource;

  boolean isWanted() {
    return live || !logSource.exports().isEmpty();
  }

  List<String> clusters() {
    return logSource.clusters();
  }

  /** From a server if there is one, or else from the log itself. */
  Inventory inventory(ApiClientOptions server, Set<ApiFamily> families) {
    Terms terms =
        new Terms(Instant.now())
            .with("cluster", clusters())
            .with("stale-after", staleAfter.toSeconds() + "s" + staleAfter.toMillisPart() + "ms");
    // An older server knows no such parameter.
    terms.with(
        "api",
        families.equals(ApiFamily.DEFAULT)
            ? null
            : families.stream().map(family -> Ascii.toLowerCase(family.name())).toList());
    Optional<Answer<Holdings>> served = server.client().map(client -> client.inventory(terms));
    served.ifPresent(answer -> answer.notes().forEach(invocation::note));
    return served.isPresent()
        ? inventory(served.get().items())
        : query(sql -> inventory(sql, families));
  }

  <T> T query(Function<Sql, T> query) {
    return logSource.query(() -> Instant.now().minus(staleAfter), query);
  }

  Inventory inventory(Sql sql, Set<ApiFamily> families) {
    return inventory(
        Holdings.holders(sql, clusters()).stream()
            .map(cluster -> Holdings.of(sql, cluster, staleAfter, families))
            .toList());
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
