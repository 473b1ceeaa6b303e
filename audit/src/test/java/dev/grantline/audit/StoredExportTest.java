package dev.grantline.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSetMultimap;
import dev.grantline.audit.evidence.Verification;
import dev.grantline.audit.evidence.Verifier;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Window;
import dev.grantline.signing.internal.VerifyingKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** An old export still verifies, and gives the answers that it gave. See {@code formats/}. */
class StoredExportTest {
  private static final Path STORED = Path.of("../formats/1");
  private static final List<Path> EXPORT = List.of(STORED.resolve("log.avro"));
  private static final Window ALWAYS =
      Window.between(null, null, Instant.parse("2100-01-01T00:00:00Z"));

  @Test
  void itsChainEndsInTheSameHead() {
    Verification result =
        Verifier.ofExports(EXPORT, new Verifier.Scope(List.of(), Instant.MIN, List.of()));

    assertThat(result.passed()).isTrue();
    assertThat(result.items())
        .extracting(Verification.Item::head)
        .containsExactly("a4fa76d91af43405d0f45a66f32bbf6ed37d232d041693552749ccbc72bb33bb");
  }

  @Test
  void aSignedOneStillVerifiesWithItsKey() {
    Verification result =
        Verifier.ofExports(
            List.of(Path.of("../formats/2/signed.avro")),
            new Verifier.Scope(List.of(), Instant.MIN, List.of()),
            ImmutableSetMultimap.of("hub", VerifyingKey.read(Path.of("../formats/2/signed.pub"))));

    assertThat(result.passed()).isTrue();
    assertThat(result.items().get(0).signed())
        .returns(1L, Verification.Signed::from)
        .returns(1L, Verification.Signed::actors);
  }

  @Test
  void itHasAChangeToAPermissionBehindEachRevokedAccess(@TempDir Path directory) {
    long revoked =
        Json.MAPPER
            .readTree(STORED.resolve("history.json"))
            .path("items")
            .valueStream()
            .filter(item -> item.path("change").asString().equals("Revoked"))
            .count();
    List<PermissionChangeItem> changes =
        new ExportFixture(directory)
            .ask(
                EXPORT,
                queries ->
                    PermissionChangeItem.during(Filter.NONE, ALWAYS, Page.ALL, queries).items());

    assertThat(
            changes.stream()
                .filter(item -> item.change().equals("Closed"))
                .mapToLong(PermissionChangeItem::accesses)
                .sum())
        .isPositive()
        .isEqualTo(revoked);
  }

  @Test
  void itsHistoryKeepsEveryField(@TempDir Path directory) {
    JsonNode then = Json.MAPPER.readTree(STORED.resolve("history.json")).path("items");

    JsonNode now =
        new ExportFixture(directory)
            .ask(
                EXPORT,
                queries ->
                    Json.MAPPER.valueToTree(
                        queries.history(Filter.NONE, ALWAYS, Page.ALL).items()));

    assertThat(now).isNotEmpty().hasSameSizeAs(then);
    for (int item = 0; item < then.size(); item++) {
      for (String field : then.get(item).propertyNames()) {
        assertThat(now.get(item).get(field))
            .as("%s of item %d", field, item)
            .hasToString(then.get(item).get(field).toString());
      }
    }
  }
}
