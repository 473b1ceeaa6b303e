package dev.grantline.audit.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The SQLite file that indexes the log and the trail. Many processes read it, and one writes. */
public final class Cache implements AutoCloseable {
  private static final String SCHEMA = script("schema.sql");
  private static final String INDEXES = script("indexes.sql");

  private final Path file;
  private @Nullable Sql sql;

  /**
   * Names the file after all that its content depends on, so that a stale one is never opened.
   *
   * @param identity tells the source from any other, past or future
   */
  Cache(Path directory, String identity) {
    String name =
        Hashes.hex(Hashes.of((SCHEMA + INDEXES + Rule.VERSION + identity).getBytes(UTF_8)))
            .substring(0, 32);
    this.file = directory.resolve("audit-" + name + ".sqlite");
  }

  /** Extends the cache. If it proves damaged, it is made anew, and the work is run once more. */
  void write(Consumer<Sql> work) {
    try {
      Files.createDirectories(file.getParent());
      try (FileChannel channel =
              FileChannel.open(
                  sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock unused = channel.lock()) {
        try {
          if (sql != null && Files.notExists(file)) {
            close();
            discard();
          }
          transact(work);
        } catch (Sql.Failure damaged) {
          discard();
          transact(work);
        }
      }
    } catch (IOException e) {
      throw new Problem(
          "Cannot keep a cache in %s (%s). Point XDG_CACHE_HOME, or a server's --data-dir, at a directory that you can write to."
              .formatted(file.getParent(), e),
          e);
    }
  }

  /** Runs queries on one consistent state. */
  public <T> T read(Function<Sql, T> queries) {
    Sql open = requireNonNull(sql);
    open.script("BEGIN");
    try {
      return queries.apply(open);
    } finally {
      open.script("ROLLBACK");
    }
  }

  /** Like {@link #read}, but on a connection of its own, so that any thread may call it. */
  <T> T readConcurrently(Function<Sql, T> queries) {
    // An empty file in the place of a deleted one would keep the writer from building it anew.
    try (Sql own = Sql.existing(file)) {
      own.script("PRAGMA cache_size = -8192; BEGIN");
      return queries.apply(own);
    }
  }

  private void transact(Consumer<Sql> work) {
    try {
      boolean first = sql == null;
      if (sql == null) {
        sql = Sql.creating(file);
        sql.script(SCHEMA);
      }
      sql.script("BEGIN IMMEDIATE");
      work.accept(sql);
      sql.script(first ? INDEXES + "COMMIT" : "COMMIT");
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void discard() throws IOException {
    for (String suffix : List.of("", "-wal", "-shm")) {
      Files.deleteIfExists(sibling(suffix));
    }
  }

  private Path sibling(String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  private static String script(String name) {
    try {
      return Resources.toString(Resources.getResource(Cache.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (sql != null) {
      sql.close();
      sql = null;
    }
  }
}
