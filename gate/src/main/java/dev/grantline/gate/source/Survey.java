package dev.grantline.gate.source;

import dev.grantline.gate.render.Renderer;
import dev.grantline.gate.report.ChangedFile;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.tree.Tree;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds and reads everything that a revision deploys from the paths in scope. The proposed version
 * is read with the base at hand, because files that lose their Application or their place in a
 * kustomization are undeployed, and must not come back as loose manifests.
 */
public final class Survey {
  /**
   * The scope, settings and tools with which both versions are read.
   *
   * @param namespace for objects whose source names none
   */
  public record Terms(
      Scope scope,
      Settings settings,
      Origins origins,
      Renderer renderer,
      @Nullable String namespace) {}

  /**
   * What was read. One revision alone has an empty base.
   *
   * @param beyondScope looks for a file with SolAr objects that the paths leave out
   * @param account says what became of each of the changed files
   */
  public record Result(
      List<Reading> base,
      List<Reading> head,
      List<NotCovered> gaps,
      Supplier<Optional<String>> beyondScope,
      Function<Set<String>, List<ChangedFile>> account) {
    /** Accounts for no file. */
    public Result(
        List<Reading> base,
        List<Reading> head,
        List<NotCovered> gaps,
        Supplier<Optional<String>> beyondScope) {
      this(base, head, gaps, beyondScope, changed -> List.of());
    }
  }

  private final Tree tree;
  private final Terms terms;
  private final @Nullable Survey base;
  private final RepositoryLayout layout;
  private final SourceLedger ledger;
  private final DeployerWalk deployers;

  /** The kustomizations and charts from which the search for Argo CD's and Flux's objects began. */
  private final Set<String> startingPoints = new HashSet<>();

  public static Result ofRevision(Tree tree, Terms terms) {
    return new Survey(tree, terms, null, Set.of(), Set.of()).result(null);
  }

  /** Reads both versions. Either may be read again, but the renderer does no work twice. */
  public static Result ofChange(Tree before, Tree after, Terms terms) {
    Survey base = new Survey(before, terms, null, Set.of(), Set.of());
    Set<String> orphans = new HashSet<>();
    Survey proposed;
    do {
      proposed = new Survey(after, terms, base, base.ledger.selected(), orphans);
    } while (orphans.addAll(
        proposed
            .deployers
            .parents()
            .orphanedSince(base.deployers.parents(), proposed::isStillAParent)));
    if (!Collections.disjoint(base.ledger.passedOver(), proposed.ledger.selected())) {
      base = new Survey(before, terms, null, proposed.ledger.selected(), Set.of());
    }
    return proposed.result(base);
  }

  /**
   * Surveys a tree.
   *
   * @param selectedInOther the sources that are in scope in the other version
   * @param orphans files whose Applications are no longer deployed
   */
  private Survey(
      Tree tree,
      Terms terms,
      @Nullable Survey base,
      Set<String> selectedInOther,
      Set<String> orphans) {
    this.tree = tree;
    this.terms = terms;
    this.base = base;
    this.layout = new RepositoryLayout(tree, terms.scope, terms.settings.excluded());
    this.ledger = new SourceLedger(tree, terms, layout, selectedInOther);
    this.deployers =
        new DeployerWalk(
            new Deployer.Checkout(
                tree,
                terms.origins,
                path -> base != null && base.tree.exists(path),
                terms.namespace),
            terms,
            layout,
            ledger,
            base == null ? null : base.deployers);
    UnmanagedSources declared =
        new UnmanagedSources(tree, terms, layout, base == null ? Set.of() : base.layout.included());

    deployers.startFromApplications(orphans);
    declared.rendered().forEach(deployers::startFromDeclared);
    // What Argo CD or Flux claims is not rendered by default, so the search goes from the top down.
    for (boolean top : List.of(true, false)) {
      deployers.startFromFluxFiles(orphans, top);
      for (ManifestSource root : declared.roots()) {
        deployers.follow(false);
        if (isStartingPoint(root) && deployers.isAtTheTop(root) == top) {
          startingPoints.add(root.key().path());
          deployers.startFromRoot(root);
        }
      }
    }
    deployers.follow(true);

    for (ManifestSource root : declared.roots()) {
      String path = root.key().path();
      if (startingPoints.contains(path) ? !ledger.isClaimed(path) : isUnclaimed(path)) {
        if (startingPoints.contains(path) || ledger.isSelected(root)) {
          ledger.keep(root, ledger.read(root));
        } else {
          ledger.passOver(root);
        }
      }
    }
    terms
        .renderer()
        .parsingAhead(
            tree,
            layout.manifests().stream()
                .filter(file -> terms.scope.shows(file) && isLoose(file))
                .toList(),
            file -> {
              // A link that came before may have deployed it since.
              if (isLoose(file)) {
                declared
                    .looseFile(file)
                    .forEach(source -> ledger.keep(source, ledger.read(source)));
              }
            });
  }

  private Result result(@Nullable Survey before) {
    KnownClusters clusters = deployers.clusters();
    KnownClusters first = before == null ? clusters : before.deployers.clusters();
    FileUses atBase = before == null ? ledger.uses() : before.ledger.uses();
    return new Result(
        first.named(before == null ? List.of() : before.ledger.readings(), clusters),
        first.named(ledger.readings(), clusters),
        ledger.notCovered(),
        ledger::beyondScope,
        new ChangeAccount(atBase, ledger.uses(), terms)::of);
  }

  /** A bootstrap directory claims itself, so the base's claim on one does not end its role. */
  private boolean isStartingPoint(ManifestSource root) {
    String path = root.key().path();
    boolean free =
        (base != null && base.startingPoints.contains(path))
            ? !ledger.isClaimed(path)
            : isUnclaimed(path);
    return free && deployers.areIn(root);
  }

  /** False for a deleted kustomization that nothing declared: its files now count as plain ones. */
  private boolean isStillAParent(ManifestSource parent) {
    return !parent.key().source().isEmpty() || layout.belongsToATool(parent.key().path());
  }

  private boolean isLoose(String file) {
    boolean named = terms.scope.namedFilesCount() && terms.scope.paths().contains(file);
    return !ledger.isDeployed(file)
        && (named || (isUnclaimed(file) && !layout.belongsToATool(file)));
  }

  private boolean isUnclaimed(String path) {
    return !ledger.isClaimed(path) && (base == null || !base.ledger.isClaimed(path));
  }
}
