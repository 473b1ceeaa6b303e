package dev.grantline.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.LargeObjectParts;
import dev.grantline.schemas.internal.UnreadableMark;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeObjectPartsTest {
  private static final int KAFKAS_DEFAULT = 1 << 20;

  @Test
  void anObjectThatFitsIsLoggedAsItIs() {
    assertThat(LargeObjectParts.split(grant(10))).containsExactly(grant(10));
  }

  @Test
  void aLargeObjectComesBackWholeFromRecordsThatKafkaTakes() {
    List<ObjectState> logged = LargeObjectParts.split(grant(50_000));
    List<ObjectState> parts = logged.subList(0, logged.size() - 1);
    ObjectState standIn = logged.get(parts.size());

    assertThat(logged).allMatch(each -> Codec.OBJECT.encode(each).length < KAFKAS_DEFAULT);
    assertThat(parts).hasSizeGreaterThan(1).allMatch(part -> LargeObjectParts.isPart(part.getId()));
    assertThat(((GrantSpec) standIn.getSpec()).getFrom()).isEmpty();
    assertThat(LargeObjectParts.join(parts, standIn)).isEqualTo(grant(50_000));
  }

  @Test
  void aGrantThatLacksAPartPermitsNothing() {
    List<ObjectState> logged = LargeObjectParts.split(grant(50_000));

    ObjectState joined = LargeObjectParts.join(logged.subList(0, 1), logged.get(logged.size() - 1));

    assertThat(UnreadableMark.reason(joined)).isPresent();
    assertThat(((GrantSpec) joined.getSpec()).getFrom()).isEmpty();
  }

  private static ObjectState grant(int entries) {
    List<GrantFrom> from =
        IntStream.range(0, entries)
            .mapToObj(n -> new GrantFrom(Kind.GROUP, "Release", "team-" + n))
            .toList();
    return new ObjectState(
        Kind.REFERENCE_GRANT.id("catalog", "wide"),
        "uid",
        1L,
        "7",
        null,
        Map.of(),
        null,
        false,
        List.of(),
        new GrantSpec(from, List.of(new GrantTo(Kind.GROUP, "ComponentVersion")), "", Map.of()));
  }
}
