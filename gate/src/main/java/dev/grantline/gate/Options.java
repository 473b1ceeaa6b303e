package dev.grantline.gate;

import com.google.common.collect.Sets;
import dev.grantline.gate.check.Assessment;
import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.render.Renderer;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.source.Destination;
import dev.grantline.gate.source.Origins;
import dev.grantline.gate.source.Scope;
import dev.grantline.gate.source.Settings;
import dev.grantline.gate.source.Survey;
import dev.grantline.gate.tree.Programs;
import dev.grantline.gate.tree.Repository;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The command-line options that {@link Gate} and {@link Lint} share.
 *
 * @param namespace for objects whose source names none
 * @param clusters the ones to check; empty for all
 * @param spelling the one that every cluster keeps
 * @param fetch whether tools may get remote bases and dependencies
 */
public record Options(
    @Nullable String namespace,
    Set<String> clusters,
    @Nullable Spelling spelling,
    Set<FindingType> block,
    Set<String> allow,
    boolean fetch,
    Programs programs,
    Set<ApiFamily> families) {
  /** For SolAr's objects. */
  public Options(
      @Nullable String namespace,
      Set<String> clusters,
      @Nullable Spelling spelling,
      Set<FindingType> block,
      Set<String> allow,
      boolean fetch,
      Programs programs) {
    this(namespace, clusters, spelling, block, allow, fetch, programs, ApiFamily.DEFAULT);
  }

  public Options {
    if (namespace != null && !Names.isNamespace(namespace)) {
      throw new Problem("-n: " + Admission.notANamespace(namespace));
    }
  }

  Survey.Terms terms(Scope scope, Settings settings, @Nullable Repository repository) {
    Origins origins = new Origins(settings, repository);
    Renderer renderer = new Renderer(programs, fetch, families);
    return new Survey.Terms(scope, settings, origins, renderer, namespace(settings));
  }

  @Nullable String namespace(Settings settings) {
    return namespace != null ? namespace : settings.namespace();
  }

  Assessment.Fleet fleet(Settings settings, @Nullable Inventory inventory) {
    Map<String, Spelling> spellings = new HashMap<>();
    for (Destination cluster : settings.clusters()) {
      if (cluster.spelling() != null) {
        spellings.put(cluster.name(), cluster.spelling());
      }
    }
    Spelling otherwise = settings.spelling();
    return new Assessment.Fleet(
        settings.cluster(),
        clusters,
        cluster ->
            Optional.ofNullable(
                spelling != null ? spelling : spellings.getOrDefault(cluster, otherwise)),
        inventory,
        families);
  }

  /** The findings for what is {@code notCovered} are added only if they block. */
  Report judge(Report report, Settings settings, Stream<Finding> notCovered) {
    Set<FindingType> blocking = Sets.union(block, settings.block());
    return report
        .withMoreFindings(
            blocking.contains(FindingType.NOT_COVERED) ? notCovered.toList() : List.of())
        .judged(blocking, allow);
  }
}
