package dev.grantline.gate.source;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import dev.grantline.gate.tree.Repository;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether an Application's repository and revision are the ones at hand. */
public final class Origins {
  private static final Pattern HOSTED =
      Pattern.compile(
          "(?i)(?:(?:https?|ssh|git)://(?:[^/@]*@)?|[^/@]+@)([^/:]+)(?::[0-9]+(?=/))?[:/]+(.*?)(?:\\.git)?/*");
  private static final Pattern PIN =
      Pattern.compile("[0-9a-f]{7,64}|refs/tags/.*|[v~^<>=]*[0-9]+\\.[0-9x*].*");

  private final Set<String> own;
  private final @Nullable Repository repository;

  /** Without a repository, every revision is taken for the one at hand. */
  public Origins(Settings settings, @Nullable Repository repository) {
    Stream<String> remotes =
        repository == null
            ? Stream.empty()
            : repository.remoteUrls().stream().filter(HOSTED.asMatchPredicate());
    this.own =
        Stream.concat(settings.repositories().stream(), remotes)
            .map(Origins::canonical)
            .collect(toSet());
    this.repository = repository;
  }

  /** A fork or mirror has another URL, so the same name counts too if the path exists here. */
  boolean isOwn(String url, boolean hasPath) {
    String other = canonical(url);
    return own.contains(other)
        || (hasPath
            && (own.isEmpty()
                || own.stream().map(TreePaths::name).anyMatch(TreePaths.name(other)::equals)));
  }

  /**
   * A revision's files. Any branch means the version being read. Empty for a missing tag or commit.
   */
  Optional<Tree> at(String revision, Tree version) {
    if (repository == null || revision.isEmpty() || revision.equals("HEAD")) {
      return Optional.of(version);
    }
    Optional<Tree> pinned = repository.pinned(revision);
    return pinned.isPresent()
            || (PIN.matcher(revision).matches() && !repository.hasBranch(revision))
        ? pinned
        : Optional.of(version);
  }

  /** A URL in one form for https and ssh, and without credentials, so that it may be shown. */
  static String canonical(String url) {
    Matcher hosted = HOSTED.matcher(url.strip());
    return Ascii.toLowerCase(
        hosted.matches()
            ? hosted.group(1) + "/" + hosted.group(2)
            : url.replaceFirst("//[^/]*@", "//"));
  }
}
