package dev.grantline.audit.internal.review;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.audit.Json;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Csv;
import dev.grantline.schemas.Problem;
import dev.grantline.signing.internal.SigningKey;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the files of a review, the list of their hashes, and a signature of that list. */
public final class ReviewFolder {
  private static final String SUMS = "SHA256SUMS";

  private interface Content {
    void writeTo(PrintWriter out) throws IOException;
  }

  private final Path draft;
  private final SortedSet<String> names = new TreeSet<>();

  private ReviewFolder(Path draft) {
    this.draft = draft;
  }

  /**
   * The folder must be new, empty, or hold this very review, so that no earlier one is lost and no
   * stray file looks like a part of this one.
   */
  public static void write(AccessReview review, @Nullable SigningKey key, Path folder) {
    try {
      Files.createDirectories(folder);
      Path draft = Files.createDirectory(folder.resolve(".partial-" + UUID.randomUUID()));
      try {
        ReviewFolder files = new ReviewFolder(draft);
        files.fill(review, key);
        files.moveInto(folder);
      } finally {
        MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new Problem(
          "Cannot write into the folder %s (%s). Check the path and its free space."
              .formatted(folder, Throwables.getRootCause(e).getClass().getSimpleName()),
          e);
    }
  }

  private void fill(AccessReview review, @Nullable SigningKey key) throws IOException {
    add("report.html", out -> new ReviewPage(review, key != null, out).write());
    add(
        "report.json",
        out -> {
          Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, review);
          out.print('\n');
        });
    for (ReviewSection<?> section : ReviewSection.allOf(review)) {
      add(section.name() + ".csv", out -> writeCsv(section, out));
    }
    StringBuilder sums = new StringBuilder();
    for (String name : names) {
      sums.append(MoreFiles.asByteSource(draft.resolve(name)).hash(Hashing.sha256()));
      sums.append("  ").append(name).append('\n');
    }
    add(SUMS, out -> out.print(sums));
    if (key != null) {
      Files.write(draft.resolve(SUMS + ".sig"), key.sign(sums.toString().getBytes(UTF_8)));
      names.add(SUMS + ".sig");
    }
  }

  private static <T> void writeCsv(ReviewSection<T> section, PrintWriter out) {
    Columns<T> columns = section.columns();
    Csv.write(out, List.of(columns.header()));
    Lists.partition(section.items(), 10_000)
        .forEach(some -> Csv.write(out, columns.rows(some, Csv.timesIn(ZoneOffset.UTC))));
  }

  private void add(String name, Content content) throws IOException {
    names.add(name);
    try (PrintWriter out = new PrintWriter(draft.resolve(name).toFile(), UTF_8)) {
      content.writeTo(out);
      if (out.checkError()) {
        throw new IOException("writing " + name + " failed");
      }
    }
  }

  private void moveInto(Path folder) throws IOException {
    try (Stream<Path> listing = Files.list(folder)) {
      for (Path present : listing.filter(file -> !file.equals(draft)).sorted().toList()) {
        String name = present.getFileName().toString();
        if (!names.contains(name) || Files.mismatch(present, draft.resolve(name)) >= 0) {
          throw new Problem(
              "%s already holds %s, so it was left as it is. Name a new or empty folder."
                  .formatted(folder, name));
        }
      }
    }
    for (String name : names) {
      Files.move(draft.resolve(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
