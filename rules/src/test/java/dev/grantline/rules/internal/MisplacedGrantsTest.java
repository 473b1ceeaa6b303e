package dev.grantline.rules.internal;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.Permissions;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Kind;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Release in provider needs a grant in catalog. */
class MisplacedGrantsTest {
  private static final ObjectDraft VERSION = componentVersion("catalog/v1", "app");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGrantBesideTheReferrerIsMisplaced(boolean complete) {
    assertThat(isMisplacedIn("provider", complete, componentVersion("provider/v1", "app")))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGrantElsewhereIsMisplacedUnlessItHasSomethingToOpen(boolean complete) {
    assertThat(isMisplacedIn("other", complete, VERSION)).isTrue();
    assertThat(isMisplacedIn("other", complete, VERSION, componentVersion("other/v1", "app")))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGrantThatAReferenceUsesIsInPlaceBeforeTheReferencedObjectExists(boolean complete) {
    assertThat(isMisplacedIn("other", complete, VERSION, release("provider/next", "other/v2")))
        .isFalse();
    assertThat(isMisplacedIn("other", complete, VERSION, release("stranger/next", "other/v2")))
        .isTrue();
  }

  @Test
  void filesThatHoldTheObjectsOfNeitherNamespaceProveNothing() {
    assertThat(isMisplacedIn("other", false)).isFalse();
    assertThat(isMisplacedIn("other", true)).isTrue();
  }

  private static boolean isMisplacedIn(String home, boolean complete, ObjectDraft... objects) {
    MisplacedGrants grants =
        new MisplacedGrants(
            (kind, namespace) ->
                Stream.of(objects)
                    .filter(
                        each -> kind.is(each.id()) && each.id().getNamespace().equals(namespace))
                    .map(ObjectDraft::state)
                    .toList(),
            complete);
    return grants.isMisplaced(
        Kind.REFERENCE_GRANT.id(home, "grant"),
        Permissions.between(Kind.RELEASE.id("provider", "app"), VERSION.id()));
  }
}
