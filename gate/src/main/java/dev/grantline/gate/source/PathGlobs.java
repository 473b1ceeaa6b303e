package dev.grantline.gate.source;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.grantline.gate.report.Place;
import dev.grantline.kube.manifest.ManifestProblem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Patterns for paths, with {@code *}, {@code ?}, {@code [a-z]} and {@code {a,b}}. */
final class PathGlobs {
  // Matching takes time that grows with the path's length to the power of the stars.
  private static final int MAX_STARS = 4;

  private PathGlobs() {}

  /** As in Argo CD, a star also matches slashes. */
  static Predicate<String> matching(String glob, Place at) {
    return compile(glob, glob.replaceAll("\\*+", "**"), at);
  }

  /** As in a shell and in git's ignore files, only two stars match across directories. */
  static Predicate<String> bySegment(String glob, Place at) {
    return compile(glob, glob.replaceAll("\\*{2,}/", "{**/,}").replace("[^", "[!"), at);
  }

  static boolean isPattern(String path) {
    return CharMatcher.anyOf("*?[").matchesAnyOf(path);
  }

  private static Predicate<String> compile(String glob, String pattern, Place at) {
    boolean simple =
        Splitter.on(',')
                .splitToStream(glob.replaceAll("\\*+", "*"))
                .allMatch(choice -> CharMatcher.is('*').countIn(choice) <= MAX_STARS)
            && CharMatcher.is('{').countIn(glob) <= 1;
    try {
      if (simple) {
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + pattern);
        return path ->
            matcher.matches(Path.of(CharMatcher.ascii().negate().replaceFrom(path, '?')));
      }
    } catch (PatternSyntaxException e) {
      throw new ManifestProblem(
          at.file(), at.line(), "\"%s\" is not a pattern; close its brackets".formatted(glob));
    }
    throw new ManifestProblem(
        at.file(),
        at.line(),
        "\"%s\" has over %d stars or several braces; simplify it".formatted(glob, MAX_STARS));
  }
}
