package dev.grantline.gate.tree;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.schemas.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;

/** A git repository, which is only ever read. */
public final class Repository implements AutoCloseable {
  private static final Splitter RECORDS = Splitter.on('\0').omitEmptyStrings();
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
  private static final String DEEPEN =
      "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or check out with"
          + " `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab.";

  private final Programs programs;
  private final Path git;
  private final Path root;
  private final GitBlobReader blobs;
  private final Map<String, Optional<Tree>> pinned = new HashMap<>();

  /** The repository that holds a path, which need not exist any more. */
  public Repository(Path inside, Programs programs) {
    this.programs = programs;
    this.git =
        programs.find("git").orElseThrow(() -> new Problem("git is not on PATH. Install it."));
    Path directory = Workspace.real(inside);
    while (!Files.isDirectory(directory)) {
      directory = requireNonNull(directory.getParent());
    }
    Programs.Outcome top = programs.run(command(git, directory, "rev-parse", "--show-cdup"));
    if (top.status() != 0) {
      throw new Problem(
          "%s is not in a git repository that can be read (%s). To check files alone, use `grantline lint`."
              .formatted(directory, top.complaint()));
    }
    this.root = directory.resolve(top.text().strip()).normalize();
    this.blobs = new GitBlobReader(command(git, root, "cat-file", "--batch"), programs.patience());
  }

  /** A path as typed, as a path in this repository's trees. */
  public String pathOf(Path typed) {
    Path real = Workspace.real(typed);
    if (!real.startsWith(root)) {
      throw new Problem(
          "%s is outside the repository %s. Name paths in one repository.".formatted(typed, root));
    }
    return root.relativize(real).toString();
  }

  public String commit(String revision) {
    Optional<String> found = find(revision);
    if (found.isEmpty()) {
      throw new Problem(
          isShallow()
              ? "This shallow clone has no commit \"%s\". %s".formatted(revision, DEEPEN)
              : "There is no commit \"%s\". Check the name, or fetch it; in CI a branch is usually origin/NAME."
                  .formatted(revision));
    }
    return found.get();
  }

  public String mergeBase(String base, String proposed) {
    Programs.Outcome found = run("merge-base", commit(base), commit(proposed));
    if (found.status() != 0) {
      throw new Problem(
          isShallow()
              ? "This shallow clone has no merge base of %s and %s, so deepen it. %s"
                  .formatted(base, proposed, DEEPEN)
              : "%s and %s have no commit in common. Check --base.".formatted(base, proposed));
    }
    return found.text().strip();
  }

  public Tree tree(String commit) {
    GitFileTree tree = new GitFileTree();
    List<String> manifests = new ArrayList<>();
    for (String entry : RECORDS.split(output("ls-tree", "-r", "-z", "--full-tree", commit))) {
      List<String> modeTypeId = fields(entry);
      addStored(tree, manifests, path(entry), modeTypeId.get(0), modeTypeId.get(2));
    }
    return tree;
  }

  /** What {@code git add --all} would commit. */
  public Tree workingTree() {
    GitFileTree tree = new GitFileTree();
    DiskFileTree disk = new DiskFileTree(root);
    List<String> manifests = new ArrayList<>();
    for (String entry : RECORDS.split(output("ls-files", "-z", "-t", "--stage"))) {
      List<String> tagModeId = fields(entry);
      String path = path(entry);
      // What a sparse checkout leaves out is not deleted.
      if (typeOf(tagModeId.get(1)) == Tree.Type.SUBMODULE
          || (tagModeId.get(0).equals("S") && disk.type(path) == null)) {
        addStored(tree, manifests, path, tagModeId.get(1), tagModeId.get(2));
      } else {
        addFromDisk(tree, disk, path);
      }
    }
    RECORDS
        .split(output("ls-files", "-z", "--others", "--exclude-standard"))
        .forEach(path -> addFromDisk(tree, disk, path));
    return tree;
  }

  /** The files that differ between two commits, in order of name. */
  public SortedSet<String> changedFiles(String base, String proposed) {
    return Sets.newTreeSet(
        RECORDS.split(output("diff-tree", "-r", "-z", "--name-only", base, proposed)));
  }

  /**
   * The files that may differ between a commit and the working tree. Some were only touched: git
   * would have to write its index to tell.
   */
  public SortedSet<String> touchedFiles(String base) {
    return Sets.newTreeSet(
        RECORDS.split(
            output("diff-index", "-z", "--name-only", "--ignore-submodules=dirty", base, "--")
                + output("ls-files", "-z", "--others", "--exclude-standard")));
  }

  /** The tree of a tag or of a commit id, if this clone has it. */
  public Optional<Tree> pinned(String revision) {
    return pinned.computeIfAbsent(
        revision,
        name ->
            find("refs/tags/" + name.replaceFirst("^refs/tags/", ""))
                .or(() -> name.matches("[0-9a-f]{7,64}") ? find(name) : Optional.empty())
                .map(this::tree));
  }

  public boolean hasBranch(String name) {
    return find("refs/heads/" + name).or(() -> find("refs/remotes/origin/" + name)).isPresent();
  }

  public List<String> remoteUrls() {
    return run("config", "--get-regexp", "^remote\\..*\\.url$")
        .text()
        .lines()
        .map(line -> line.substring(line.indexOf(' ') + 1))
        .toList();
  }

  /** The ids of manifests are collected in order, because that is how they will be read. */
  private void addStored(
      GitFileTree tree, List<String> manifests, String path, String mode, String id) {
    if (typeOf(mode) == Tree.Type.FILE && ManifestFiles.isManifest(TreePaths.name(path))) {
      manifests.add(id);
    }
    int next = manifests.size();
    tree.add(
        path, typeOf(mode), () -> blobs.read(id, path, manifests.subList(next, manifests.size())));
  }

  private static void addFromDisk(GitFileTree tree, DiskFileTree disk, String path) {
    Tree.Type type = disk.type(path);
    if (type != null && type != Tree.Type.DIRECTORY) {
      tree.add(path, type, () -> disk.content(path));
    }
  }

  private static Tree.Type typeOf(String mode) {
    return switch (mode) {
      case "120000" -> Tree.Type.LINK;
      case "160000" -> Tree.Type.SUBMODULE;
      default -> Tree.Type.FILE;
    };
  }

  private static List<String> fields(String entry) {
    return WORDS.splitToList(entry.substring(0, entry.indexOf('\t')));
  }

  private static String path(String entry) {
    return entry.substring(entry.indexOf('\t') + 1);
  }

  private Optional<String> find(String revision) {
    if (revision.startsWith("-") || revision.contains("\0")) {
      return Optional.empty();
    }
    Programs.Outcome found = run("rev-parse", "--verify", "--quiet", revision + "^{commit}");
    return Optional.of(found.text().strip())
        .filter(id -> found.status() == 0 && id.matches("[0-9a-f]+"));
  }

  private boolean isShallow() {
    return output("rev-parse", "--is-shallow-repository").strip().equals("true");
  }

  private String output(String... arguments) {
    Programs.Outcome outcome = run(arguments);
    if (outcome.status() != 0) {
      throw new Problem(
          "git %s failed (%s). Check the clone with git fsck."
              .formatted(arguments[0], outcome.complaint()));
    }
    return outcome.text();
  }

  private Programs.Outcome run(String... arguments) {
    return programs.run(command(git, root, arguments));
  }

  private static ProcessBuilder command(Path git, Path directory, String... arguments) {
    ProcessBuilder command = new ProcessBuilder(Lists.asList(git.toString(), arguments));
    command.environment().putAll(Map.of("GIT_OPTIONAL_LOCKS", "0", "GIT_TERMINAL_PROMPT", "0"));
    return command.directory(directory.toFile());
  }

  @Override
  public void close() {
    blobs.close();
  }
}
