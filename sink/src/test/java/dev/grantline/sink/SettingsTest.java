package dev.grantline.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.RemovalReason;
import dev.grantline.schemas.avro.RoleBindingSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final ObjectId ROLE_BINDING = Kind.ROLE_BINDING.id("a", "x");

  @ParameterizedTest
  @CsvSource({"NONE, false, false", "STATUS, true, false", "ALL, true, true"})
  void aModeAllowsOnlyItsOwnWrites(WriteMode mode, boolean status, boolean presence) {
    Sink.Settings settings = new Sink.Settings(mode, 1, Set.of());
    ObjectId binding = Kind.RELEASE_BINDING.id("a", "x");

    assertThat(settings.allows(Aspect.STATUS, binding, new Object())).isEqualTo(status);
    assertThat(settings.allows(Aspect.PRESENCE, binding, new Object())).isEqualTo(presence);
  }

  @Test
  void onlyAListedRoleIsBound() {
    DesiredGenerated admin =
        new DesiredGenerated(
            ROLE_BINDING, Map.of(), new RoleBindingSpec("admin", List.of("g"), false), null);

    assertThat(allows(admin, "view")).isFalse();
    assertThat(allows(admin, "view", "admin")).isTrue();
  }

  @Test
  void withNoRoleListedNoRoleBindingIsDeleted() {
    DesiredRemoval removal = new DesiredRemoval(ROLE_BINDING, "uid", RemovalReason.NOT_YIELDED);

    assertThat(allows(removal)).isFalse();
    assertThat(allows(removal, "view")).isTrue();
  }

  private static boolean allows(Object desired, String... bindable) {
    return new Sink.Settings(WriteMode.ALL, 1, Set.of(bindable))
        .allows(Aspect.PRESENCE, ROLE_BINDING, desired);
  }
}
