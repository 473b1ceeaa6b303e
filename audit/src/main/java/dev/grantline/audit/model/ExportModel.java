package dev.grantline.audit.model;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.grantline.audit.evidence.Verifier;
import dev.grantline.rules.evaluator.Replay;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Head;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Fills the SQLite cache from export files. They hold no trail, so the log is replayed for it. */
public final class ExportModel implements Model {
  private final List<Path> files;
  private final @Nullable Instant verifySince;
  private final Cache cache;

  /** Takes the files as they are. A hole in one shows as a gap. */
  public ExportModel(List<Path> files, Path cacheDirectory) {
    this(files, cacheDirectory, null);
  }

  /** Rejects files that would fail {@link Verifier} from some time on. Null checks nothing. */
  public ExportModel(List<Path> files, Path cacheDirectory, @Nullable Instant verifySince) {
    this.files = files;
    this.verifySince = verifySince;
    this.cache =
        new Cache(
            cacheDirectory,
            files.stream().map(ExportModel::fingerprint).collect(joining()) + verifySince);
  }

  private static String fingerprint(Path file) {
    try {
      return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
    } catch (IOException e) {
      throw ExportFile.unreadable(file, e);
    }
  }

  @Override
  public void catchUp(Instant upTo, Meter meter) {
    cache.write(
        sql -> {
          if (sql.first(row -> true, "SELECT 1 FROM cluster LIMIT 1").isEmpty()) {
            load(sql, meter);
          }
        });
  }

  private void load(Sql sql, Meter meter) {
    if (verifySince != null) {
      Verifier.requireSound(files, verifySince);
    }
    Collection<Head> heads = ExportFile.heads(files).values();
    long total = heads.stream().mapToLong(Head::getSequence).sum();
    LogIndexer log = new LogIndexer(sql);
    TrailIndexer index = new TrailIndexer(sql);
    AtomicLong places = new AtomicLong();

    AtomicLong done = new AtomicLong();
    for (Path file : files) {
      Replay replay = Replay.ofTrail(record -> index.add(record, places.incrementAndGet()));
      ExportFile.read(
          file,
          (key, value) -> {
            Logged.from(key, value)
                .ifPresent(
                    logged -> {
                      log.add(logged, value, 0, done.get());
                      replay.apply(logged);
                    });
            meter.at(done.incrementAndGet(), total);
          },
          log::add);
    }
    heads.forEach(log::add);
    log.flush();
  }

  @Override
  public Cache cache() {
    return cache;
  }

  @Override
  public void close() {
    cache.close();
  }
}
