package dev.grantline.scan.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Remembers what {@code revoke} takes out of grants. It is replaced whole and flushed before each
 * change that it does not yet cover, so an interruption loses nothing.
 */
public final class UndoFile {
  private static final int FORMAT = 1;

  /**
   * The cuts in one cluster.
   *
   * @param uid that of kube-system, or empty if the caller could not read it
   */
  public record ClusterCuts(String name, String context, String uid, List<GrantCut> grants) {}

  /** The file's content. */
  public record Content(int format, String namespace, List<ClusterCuts> clusters) {
    /** No names means all clusters. */
    public Content only(List<String> names) {
      Names.requireKnownClusters(names, Lists.transform(clusters, ClusterCuts::name));
      return new Content(
          format,
          namespace,
          clusters.stream()
              .filter(each -> names.isEmpty() || names.contains(each.name()))
              .toList());
    }
  }

  private final Path file;
  private Content content;

  /** A file that exists is added to, so that a second run keeps what the first has removed. */
  public UndoFile(Path file, String namespace) {
    this.file = file;
    this.content =
        file.toFile().length() > 0
            ? read(file, "--undo-file")
            : new Content(FORMAT, namespace, List.of());
    if (!content.namespace().equals(namespace)) {
      throw new Problem(
          "%s undoes the cut-off of %s. Choose another --undo-file."
              .formatted(file, content.namespace()));
    }
  }

  public static Content read(Path file, String flag) {
    try {
      Content content =
          JsonMapper.shared()
              .readerFor(Content.class)
              .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
              .readValue(TextFile.read(file, flag));
      if (content != null && content.format() == FORMAT) {
        return content;
      }
      throw new Problem(
          "%s is not in a format that this version knows. Check %s.".formatted(file, flag));
    } catch (JacksonException e) {
      throw new Problem(
          "%s is no file that `grantline revoke --undo-file` wrote. Check %s."
              .formatted(file, flag),
          e);
    }
  }

  synchronized void add(Cluster cluster, String uid, List<GrantCut> cuts) {
    Map<String, ClusterCuts> clusters =
        new TreeMap<>(Maps.uniqueIndex(content.clusters(), ClusterCuts::name));
    ClusterCuts earlier = clusters.get(cluster.name());
    if (earlier != null
        && !uid.isEmpty()
        && !earlier.uid().isEmpty()
        && !uid.equals(earlier.uid())) {
      throw new Problem(
          "%s undoes a cut-off in another cluster that is also called %s. Choose another --undo-file."
              .formatted(file, cluster.name()));
    }
    List<GrantCut> all =
        Stream.concat(earlier == null ? Stream.empty() : earlier.grants().stream(), cuts.stream())
            .distinct()
            .toList();
    if (earlier == null || all.size() > earlier.grants().size()) {
      clusters.put(cluster.name(), new ClusterCuts(cluster.name(), cluster.context(), uid, all));
      content = new Content(FORMAT, content.namespace(), List.copyOf(clusters.values()));
      write();
    }
  }

  /** For a cut that was never made, since its grant had changed or gone by then. */
  synchronized void drop(Cluster cluster, GrantCut cut) {
    content =
        new Content(
            FORMAT,
            content.namespace(),
            content.clusters().stream()
                .map(
                    each ->
                        each.name().equals(cluster.name())
                            ? new ClusterCuts(
                                each.name(),
                                each.context(),
                                each.uid(),
                                each.grants().stream().filter(other -> !other.equals(cut)).toList())
                            : each)
                .toList());
    write();
  }

  /** A temporary file can be read by its owner alone, as befits a copy of annotations. */
  private void write() {
    try {
      Path draft =
          Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".undo-", "");
      Files.write(
          draft,
          JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(content),
          StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new Problem(
          "Cannot write %s (%s). Check --undo-file.".formatted(file, e.getClass().getSimpleName()),
          e);
    }
  }
}
