package dev.grantline.audit;

import com.google.common.collect.Iterables;
import dev.grantline.audit.model.ExportModel;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.query.Queries;
import dev.grantline.rules.Rule;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes logs as exports into a directory, and asks them questions. */
public record ExportFixture(Path directory) {
  /** The whole log, last heard at its last record. */
  public Path of(ChainedLog log) {
    return of(log.entries(), log.last());
  }

  /** Any records, under the head that a bridge wrote with some record. */
  public Path of(List<ChainedLog.Entry> entries, ChainedLog.Entry last, ActorRecord... actors) {
    Logged logged = last.logged();
    Event event = logged.event();
    Head head =
        new Head(
            event.getCluster(),
            event.getSequence(),
            logged.hash(),
            event.getTime(),
            0L,
            new Source("uid"),
            false,
            Rule.VERSION,
            ApiFamily.ALL.stream()
                .flatMap(family -> family.kinds().stream())
                .map(kind -> new KindCoverage(kind.qualifiedName(), event.getTime(), false))
                .toList());
    try {
      Path file = Files.createTempFile(directory, "export", ".avro");
      try (ExportFile.Writer writer = new ExportFile.Writer(file)) {
        entries.forEach(entry -> writer.add(entry.key(), entry.value()));
        List.of(actors).forEach(writer::add);
        writer.finish(List.of(head), event.getTime());
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public <T> T ask(ChainedLog log, Function<Queries, T> question) {
    return ask(List.of(of(log)), question);
  }

  /** Of one export for each life. */
  <T> T askOfLives(List<RandomClusterHistory> lives, Function<Queries, T> question) {
    return ask(
        lives.stream().map(life -> of(life.entries, Iterables.getLast(life.entries))).toList(),
        question);
  }

  public <T> T ask(List<Path> files, Function<Queries, T> question) {
    try (Model model = new ExportModel(files, cache())) {
      model.catchUp(Instant.EPOCH, (done, total) -> {});
      return model.cache().read(sql -> question.apply(new Queries(sql)));
    }
  }

  public Path cache() {
    return directory.resolve("cache");
  }

  /** The same record with other content, and so another hash. */
  public static ChainedLog.Entry altered(
      ChainedLog.Entry entry, UnaryOperator<Event.Builder> change) {
    return new ChainedLog.Entry(
        entry.key(),
        Codec.EVENT.encode(change.apply(Event.newBuilder(entry.logged().event())).build()));
  }
}
