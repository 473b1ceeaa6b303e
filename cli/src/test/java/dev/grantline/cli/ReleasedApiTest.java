package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.grantline.cli.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares the public classes with those of the last release. See {@code formats/README.md}. */
class ReleasedApiTest {
  private static final Path RELEASED = Installation.ROOT.resolve("formats/1/java-api.txt");

  /** Not in a release yet, and meant for other programs. */
  private static final Set<String> OFFERED_NEXT =
      Set.of(
          "dev.grantline.audit.evidence.Verification$Signed",
          "dev.grantline.audit.fleet.HeldTemplate",
          "dev.grantline.audit.fleet.UnreadableObjects",
          "dev.grantline.audit.query.MatrixCell",
          "dev.grantline.audit.query.MatrixCell$Group",
          "dev.grantline.audit.query.NarrowedGrant",
          "dev.grantline.audit.query.PermissionChangeItem",
          "dev.grantline.audit.query.SearchHit",
          "dev.grantline.gate.report.ChangedFile",
          "dev.grantline.gate.report.ChangedFile$Account");

  private static PublicApi released;
  private static PublicApi current;

  @BeforeAll
  static void readBoth() throws IOException {
    released = PublicApi.parse(Files.readAllLines(RELEASED));
    current = PublicApi.onClassPath();
    Files.write(Path.of("target/java-api.txt"), current.lines());
  }

  @Test
  void everyReleasedClassKeepsItsMembers() {
    assertThat(released.members().size()).isGreaterThan(1_000);
    assertThat(Sets.difference(released.members().entries(), current.members().entries()))
        .as("released, and now missing")
        .isEmpty();
  }

  @Test
  void noClassIsOfferedByAccident() {
    assertThat(Sets.difference(current.members().keySet(), released.members().keySet()))
        .filteredOn(name -> !name.startsWith(PublicApi.GENERATED))
        .as("public, new, and in no internal package")
        .isSubsetOf(OFFERED_NEXT);
  }
}
