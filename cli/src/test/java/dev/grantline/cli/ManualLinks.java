package dev.grantline.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the links of the manual that lead nowhere, in a checkout or an unpacked archive. */
final class ManualLinks {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");

  /** Manifests and alerts name pages by their path from the root. */
  private static final Pattern MENTION = Pattern.compile("docs/[\\w/-]+\\.md(#[\\w-]+)?");

  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  private ManualLinks() {}

  static List<Path> pages(Path root) throws IOException {
    return Stream.concat(
            Stream.of(root.resolve("README.md"), root.resolve("CONTRIBUTING.md")),
            filesBelow(root.resolve("docs")).stream()
                .filter(file -> file.toString().endsWith(".md")))
        .toList();
  }

  static List<String> broken(Path root) throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages(root)) {
      for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
        if (!leadsSomewhere(page, link.group(1))) {
          broken.add(root.relativize(page) + ": " + link.group(1));
        }
      }
    }
    for (Path file : filesBelow(root.resolve("deploy"))) {
      for (MatchResult mention : MENTION.matcher(Files.readString(file)).results().toList()) {
        if (!leadsSomewhere(root.resolve("README.md"), mention.group())) {
          broken.add(root.relativize(file) + ": " + mention.group());
        }
      }
    }
    return broken;
  }

  private static boolean leadsSomewhere(Path from, String link) throws IOException {
    List<String> parts = Splitter.on('#').splitToList(link);
    Path target = parts.get(0).isEmpty() ? from : from.resolveSibling(parts.get(0));
    return Files.exists(target)
        && (parts.size() == 1
            || HEADING
                .matcher(prose(target))
                .results()
                .anyMatch(heading -> anchor(heading.group(1)).equals(parts.get(1))));
  }

  private static String anchor(String heading) {
    return Ascii.toLowerCase(heading).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }

  private static List<Path> filesBelow(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
