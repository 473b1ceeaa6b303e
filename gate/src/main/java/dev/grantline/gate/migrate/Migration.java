package dev.grantline.gate.migrate;

import static java.util.Objects.requireNonNull;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.source.Scope;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.gate.tree.Workspace;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.ReferenceField;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plans the rewrite of files to the nested spelling. Each result is parsed again to check it. */
public final class Migration {
  private static final Pattern FLAT_KEY =
      Pattern.compile("\\b(componentVersion|renderRegistry)Namespace\\b");
  private static final Pattern BINDING_KEY =
      Pattern.compile("\\b(componentVersion|renderRegistry|target)Namespace\\b");
  private static final Pattern BINDING = Pattern.compile("\\b(Release|Registry)Binding");
  private static final int CONTEXT = 2;

  /** One file with its references respelt. */
  public record Rewrite(
      String name, Path file, int references, String before, String after, Charset encoding) {
    public List<String> diff() {
      List<String> old = before.lines().toList();
      return UnifiedDiffUtils.generateUnifiedDiff(
          name, name, old, DiffUtils.diff(old, after.lines().toList()), CONTEXT);
    }

    /** In one step, so that a full disk or a kill leaves the old file. */
    public void save() {
      try {
        Path next = Files.createTempFile(requireNonNull(file.getParent()), ".grantline-", ".tmp");
        try {
          Files.writeString(next, after, encoding);
          Files.setPosixFilePermissions(next, Files.getPosixFilePermissions(file));
          Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(next);
        }
      } catch (IOException e) {
        throw new Problem(
            "%s cannot be written (%s). Make its directory writable, and run this again."
                .formatted(name, e),
            e);
      }
    }
  }

  private final Workspace workspace;
  private final List<Rewrite> rewrites = new ArrayList<>();
  private final List<NotCovered> left = new ArrayList<>();
  private boolean foundSolar;

  /** Reads, and writes nothing. */
  public Migration(List<Path> paths) {
    this.workspace = Workspace.around(paths, Set.of(".git"));
    Tree tree = workspace.tree();
    Scope scope = new Scope(Set.copyOf(workspace.paths()), workspace.paths(), true);
    Set<String> seen = new HashSet<>();
    for (String path : workspace.paths()) {
      for (String file : tree.filesUnder(path)) {
        if (file.equals(path)
            || (scope.shows(file)
                && (ManifestFiles.isManifest(TreePaths.name(file)) || file.endsWith(".tpl")))) {
          try {
            if (seen.add(tree.resolve(file))) {
              migrate(tree.resolve(file), tree.read(file));
            }
          } catch (ManifestProblem e) {
            leave(file, e.line(), e.reason());
          }
        }
      }
    }
    if (!foundSolar && left.isEmpty()) {
      throw new Problem(
          "Found no object of %s, so nothing was migrated. Check the paths.".formatted(Kind.GROUP));
    }
  }

  public List<Rewrite> rewrites() {
    return rewrites;
  }

  /** What still has the flat spelling, or may have, and needs a person. */
  public List<NotCovered> left() {
    return left;
  }

  private void migrate(String file, byte[] content) {
    Charset encoding = Manifests.encodingOf(content);
    String before = new String(content, encoding);
    foundSolar |= before.contains(Kind.GROUP);
    Pattern keys = BINDING.matcher(before).find() ? BINDING_KEY : FLAT_KEY;
    if (!keys.matcher(before).find()) {
      return;
    }
    List<Manifest> objects;
    try {
      objects = objects(file, content);
    } catch (ManifestProblem e) {
      if (!before.contains("{{")) {
        throw e;
      }
      Pattern inTemplate = Pattern.compile("(?m)^[ \"]*+" + keys.pattern() + "\"?:");
      leaveEach(file, before, inTemplate, "is in a template");
      return;
    }
    List<JsonNode> expected =
        objects.stream().<JsonNode>map(manifest -> manifest.object().deepCopy()).toList();
    int references = expected.stream().mapToInt(Migration::respell).sum();
    String after = before;
    if (references > 0) {
      after = ReferenceRewriter.of(file, before);
      if (!holds(file, after.getBytes(encoding), expected)) {
        throw new ManifestProblem(
            file,
            0,
            "cannot be rewritten without changing something else, most likely through a shared anchor; move the namespaces by hand");
      }
      Path onDisk = TreePaths.onDisk(workspace.root(), file);
      rewrites.add(new Rewrite(workspace.shown(file), onDisk, references, before, after, encoding));
    }
    if (objects.stream()
        .allMatch(
            manifest -> manifest.kind().matches("Kustomization|Component|Application(Set)?"))) {
      Pattern inPatch = Pattern.compile("(/spec/|spec\\.|(?m)^ ++)" + keys.pattern());
      leaveEach(file, after, inPatch, "may be in a patch");
    }
  }

  /** Changes an object as its text should change, and says how many references that took. */
  private static int respell(JsonNode object) {
    String group = Normaliser.groupOf(object.path("apiVersion").asString());
    Kind kind = Kind.find(group, object.path("kind").asString()).orElse(null);
    int moved = 0;
    if (kind != null && object.path("spec") instanceof ObjectNode spec) {
      for (ReferenceField field : ReferenceField.of(kind)) {
        JsonNode flat = field.flatNamespace() == null ? null : spec.remove(field.flatNamespace());
        if (flat != null) {
          moved++;
          if (!flat.asString("").isEmpty()
              && spec.path(field.field()).path("namespace").asString("").isEmpty()) {
            (spec.get(field.field()) instanceof ObjectNode reference
                    ? reference
                    : spec.putObject(field.field()))
                .set("namespace", flat);
          }
        }
      }
    }
    return moved;
  }

  private static boolean holds(String file, byte[] content, List<JsonNode> expected) {
    try {
      return objects(file, content).stream().map(Manifest::object).toList().equals(expected);
    } catch (ManifestProblem spoilt) {
      return false;
    }
  }

  private static List<Manifest> objects(String file, byte[] content) {
    return Manifests.parse(file, new ByteArrayInputStream(content));
  }

  private void leaveEach(String file, String text, Pattern pattern, String cause) {
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (pattern.matcher(lines.get(i)).find()) {
        leave(
            file,
            i + 1,
            "a flat namespace %s; if it is a reference's, move it by hand".formatted(cause));
      }
    }
  }

  private void leave(String file, int line, String cause) {
    left.add(new NotCovered(new Place(workspace.shown(file), line), cause));
  }
}
