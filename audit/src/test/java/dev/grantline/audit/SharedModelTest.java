package dev.grantline.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.ExportModel;
import dev.grantline.audit.model.SharedModel;
import dev.grantline.audit.model.Sql;
import dev.grantline.rules.fixtures.ChainedLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedModelTest {
  @Test
  void aDeletedCacheIsBuiltAnewEvenIfAReaderComesFirst(@TempDir Path directory) throws IOException {
    ChainedLog log = new ChainedLog("hub");
    log.snapshot();
    ExportFixture exports = new ExportFixture(directory);
    try (SharedModel model =
        new SharedModel(() -> new ExportModel(List.of(exports.of(log)), exports.cache()))) {
      model.catchUp(Duration.ZERO);
      MoreFiles.deleteDirectoryContents(exports.cache(), RecursiveDeleteOption.ALLOW_INSECURE);
      assertThatThrownBy(() -> model.read(ClusterLog::all)).isInstanceOf(Sql.Failure.class);

      model.catchUp(Duration.ZERO);
      assertThat(model.read(ClusterLog::all)).map(ClusterLog::name).containsExactly("hub");
    }
  }
}
