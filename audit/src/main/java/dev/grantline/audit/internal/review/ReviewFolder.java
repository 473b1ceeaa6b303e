package dev.grantline.audit.internal.review;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.schemas.Problem;
import dev.grantline.signing.internal.SigningKey;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the files of a review into a folder, all or none. */
public final class ReviewFolder {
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
        new ReviewFiles(files::open).write(review, key);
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

  private OutputStream open(String name) throws IOException {
    names.add(name);
    return Files.newOutputStream(draft.resolve(name));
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
