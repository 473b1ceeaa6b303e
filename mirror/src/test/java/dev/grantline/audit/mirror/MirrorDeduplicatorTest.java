package dev.grantline.audit.mirror;

import static dev.grantline.audit.mirror.MirrorDeduplicator.Match.DIFFERENT;
import static dev.grantline.audit.mirror.MirrorDeduplicator.Match.MIRRORED;
import static dev.grantline.audit.mirror.MirrorDeduplicator.Match.NEW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.mirror.MirrorDeduplicator.Match;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MirrorDeduplicatorTest {
  private final MirrorDeduplicator mirror = new MirrorDeduplicator();

  @BeforeEach
  void mirrorTwoClusters() {
    Stream.of("a/1", "b/1", "a/2").forEach(key -> mirror.add(key, key.getBytes(UTF_8)));
  }

  @Test
  void clustersMayTakeTurnsDifferentlyInTheRebuiltTrail() {
    assertThat(pass("a/1", "a/2", "a/3", "c/1")).containsExactly(MIRRORED, MIRRORED, NEW, NEW);
    assertThat(mirror.isAhead()).isTrue();

    assertThat(pass("b/1", "b/2")).containsExactly(MIRRORED, NEW);
    assertThat(mirror.isAhead()).isFalse();
  }

  @Test
  void aTrailThatBeginsOtherwiseIsAnotherHistory() {
    assertThat(pass("a/9")).containsExactly(DIFFERENT);
  }

  @Test
  void aTrailThatLacksARecordIsAnotherHistory() {
    assertThat(pass("a/1", "a/3")).containsExactly(MIRRORED, DIFFERENT);
  }

  private List<Match> pass(String... keys) {
    return Stream.of(keys).map(key -> mirror.pass(key, key.getBytes(UTF_8))).toList();
  }
}
