package dev.grantline.audit.api;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.ExportFixture;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumptionTest {
  @Test
  void aStreamCutAnywhereTellsEachChangeOnce(@TempDir Path directory) {
    ChainedLog log = new ChainedLog("hub");
    ObjectDraft grant = grant("catalog/versions", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);
    log.snapshot(grant, release("provider/a", "catalog/v1"), release("provider/b", "catalog/v1"));
    log.delete(grant);
    List<HistoryItem> all =
        new ExportFixture(directory)
            .ask(
                log,
                queries ->
                    queries
                        .history(Filter.NONE, Window.between(null, null, log.time()), Page.ALL)
                        .items());
    assertThat(all).hasSize(4);

    for (int cut = 0; cut <= all.size(); cut++) {
      Resumption resumption = new Resumption();
      List<HistoryItem> told = new ArrayList<>();
      for (List<HistoryItem> attempt : List.of(all.subList(0, cut), all)) {
        resumption.startOver();
        told.addAll(resumption.unseen(new Answer<>(attempt, List.of(), List.of())).items());
      }
      assertThat(told).isEqualTo(all);
    }
  }
}
