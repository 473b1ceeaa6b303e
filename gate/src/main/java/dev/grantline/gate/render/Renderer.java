package dev.grantline.gate.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.gate.internal.ClaimPolicy;
import dev.grantline.gate.tree.Programs;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses files and runs helm and kustomize, with a cache, since most inputs are in both versions.
 */
public final class Renderer {
  /** What a tool is given: its arguments refer to these files, and nothing else is there. */
  static final class Job {
    private final String subject;
    private final SortedMap<String, byte[]> files = new TreeMap<>();
    private long bytes;

    /** The subject is the file that a failure is reported at. */
    Job(String subject) {
      this.subject = subject;
    }

    void put(String path, byte[] content) {
      bytes += content.length;
      if (bytes > Manifests.MAX_BYTES) {
        throw new ManifestProblem(
            subject,
            0,
            "takes over %d MiB of files; split it".formatted(Manifests.MAX_BYTES >> 20));
      }
      files.put(path, content);
    }
  }

  private record Result(List<Manifest> manifests, @Nullable ManifestProblem problem) {
    List<Manifest> orThrow() {
      if (problem != null) {
        throw problem;
      }
      return manifests;
    }
  }

  private static final int PARSED_AHEAD = 256;

  /** Larger files are parsed one at a time, which bounds the memory. */
  private static final int SMALL_FILE = 64 << 10;

  private final Programs programs;
  private final boolean fetches;
  private final Set<ApiFamily> families;
  private final Map<HashCode, Result> results = new ConcurrentHashMap<>();

  /** Only if it {@code fetches} may a tool get remote bases and chart dependencies. */
  public Renderer(Programs programs, boolean fetches) {
    this(programs, fetches, ApiFamily.DEFAULT);
  }

  /** For the objects of some families. */
  public Renderer(Programs programs, boolean fetches, Set<ApiFamily> families) {
    this.families = families;
    this.programs = programs;
    this.fetches = fetches;
  }

  boolean fetches() {
    return fetches;
  }

  Optional<String> program(String name) {
    return programs.find(name).map(Path::toString);
  }

  /** Objects are placed in the file itself, and not in a link to it. */
  public List<Manifest> parse(Tree tree, String path) {
    byte[] content = tree.read(path);
    return resultOf(tree.resolve(path), content).orThrow();
  }

  /**
   * Calls an action for each file in order, having parsed the next few on all cores. The action
   * finds them in the cache, and meets any failure there.
   */
  public void parsingAhead(Tree tree, List<String> paths, Consumer<String> action) {
    for (List<String> batch : Lists.partition(paths, PARSED_AHEAD)) {
      Map<String, byte[]> contents = new HashMap<>();
      for (String path : batch) {
        try {
          byte[] content = tree.read(path);
          if (content.length <= SMALL_FILE) {
            contents.put(tree.resolve(path), content);
          }
        } catch (ManifestProblem unreadable) {
          // The action reads the file again, and reports that.
        }
      }
      contents.entrySet().parallelStream()
          .forEach(file -> resultOf(file.getKey(), file.getValue()));
      batch.forEach(action);
    }
  }

  @CanIgnoreReturnValue
  private Result resultOf(String file, byte[] content) {
    return cached(
        hash(List.of(), Map.of(file, content)),
        () -> relevant(Manifests.parse(file, new ByteArrayInputStream(content))));
  }

  /**
   * Runs commands in turn, in a directory that holds the job's files, and reads the last output.
   */
  List<Manifest> run(Job job, List<List<String>> commands, Function<byte[], List<Manifest>> read) {
    return cached(
            hash(Iterables.concat(commands, List.of(List.of(job.subject))), job.files),
            () -> {
              try {
                Path scratch = Files.createTempDirectory("grantline-").toRealPath();
                try {
                  write(job, scratch);
                  byte[] output = {};
                  for (List<String> command : commands) {
                    output = run(job, command, scratch);
                  }
                  return read.apply(output);
                } finally {
                  MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
                }
              } catch (IOException e) {
                throw new Problem(
                    "Cannot render %s in the temporary directory (%s). Make room there."
                        .formatted(job.subject, e),
                    e);
              }
            })
        .orThrow();
  }

  /** Parses what a tool printed. An error has no line, since the user cannot open that output. */
  static List<Manifest> objectsIn(byte[] output, String subject) {
    try {
      return Manifests.parseRendered(subject, new ByteArrayInputStream(output));
    } catch (ManifestProblem e) {
      throw new ManifestProblem(subject, 0, "what it renders " + e.reason());
    }
  }

  private static void write(Job job, Path scratch) throws IOException {
    for (Map.Entry<String, byte[]> file : job.files.entrySet()) {
      Path path = TreePaths.onDisk(scratch, file.getKey());
      MoreFiles.createParentDirectories(path);
      Files.write(path, file.getValue());
    }
  }

  private byte[] run(Job job, List<String> arguments, Path scratch) {
    ProcessBuilder command = new ProcessBuilder(arguments).directory(scratch.toFile());
    String nothing = scratch.resolve("nothing").toString();
    Map<String, String> environment = command.environment();
    environment.put("GIT_ALLOW_PROTOCOL", fetches ? "https:ssh" : "none");
    environment.put("GIT_TERMINAL_PROMPT", "0");
    environment.put("HELM_PLUGINS", nothing);
    environment.put("KUBECONFIG", nothing);
    Programs.Outcome outcome;
    try {
      outcome = programs.run(command);
    } catch (Problem e) {
      throw new ManifestProblem(job.subject, 0, String.valueOf(e.getMessage()));
    }
    if (outcome.status() != 0) {
      String tool = TreePaths.name(arguments.get(0));
      String errors =
          outcome.complaint().replace(scratch + "/tree/", "").replace(scratch.toString(), ".");
      throw new ManifestProblem(
          job.subject, 0, "%s fails with status %d: %s".formatted(tool, outcome.status(), errors));
    }
    return outcome.output();
  }

  private Result cached(HashCode inputs, Supplier<List<Manifest>> work) {
    return results.computeIfAbsent(
        inputs,
        unseen -> {
          try {
            return new Result(work.get(), null);
          } catch (ManifestProblem problem) {
            return new Result(List.of(), problem);
          }
        });
  }

  public Set<ApiFamily> families() {
    return families;
  }

  /** Most of a repository's objects are others' business, and need not be kept in memory. */
  List<Manifest> relevant(List<Manifest> manifests) {
    return manifests.stream().filter(this::mayMatter).toList();
  }

  private boolean mayMatter(Manifest manifest) {
    String kind = manifest.kind();
    return families.stream().anyMatch(family -> Admission.isOf(family, manifest))
        || Kind.named(kind).isPresent()
        || kind.equals(Kind.GRANT_TEMPLATE.toString())
        || manifest.is(Kind.NAMESPACE)
        || kind.equals("Secret")
        || kind.equals("ConfigMap")
        || ClaimPolicy.is(manifest)
        || Mentions.isOfArgoOrFlux(manifest)
        || Mentions.isOfAnotherDeployer(manifest);
  }

  private static HashCode hash(Iterable<List<String>> commands, Map<String, byte[]> files) {
    Hasher hash = Hashing.sha256().newHasher();
    commands.forEach(command -> command.forEach(word -> hash.putString(word + "\0", UTF_8)));
    files.forEach(
        (path, content) ->
            hash.putString(path + "\0", UTF_8).putInt(content.length).putBytes(content));
    return hash.hash();
  }
}
