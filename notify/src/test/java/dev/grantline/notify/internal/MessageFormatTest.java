package dev.grantline.notify.internal;

import static dev.grantline.notify.internal.SampleAlerts.revocation;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.actors.Actor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MessageFormatTest {
  private static final Optional<URI> PAGE = Optional.of(URI.create("https://grantline.example/"));

  @Test
  void aCloudEventGainsASummaryAnActorAndALink() {
    Alert alert = revocation("versions", 2).by(new Actor("alice", List.of(), null, "delete"));

    JsonNode event = only(MessageFormat.CLOUDEVENTS, List.of(alert));

    assertThat(event.at("/id").asString()).isEqualTo("id-1");
    assertThat(event.at("/data/summary").asString())
        .isEqualTo(
            "Permission revoked in cluster hub: ReferenceGrant catalog/versions was deleted by alice, which closed 1 permission (Release in team to ComponentVersion). 2 objects lost access.");
    assertThat(event.at("/data/actor/user").asString()).isEqualTo("alice");
    assertThat(event.at("/data/link").asString())
        .isEqualTo("https://grantline.example/#/revocation?id=id-1");
  }

  @Test
  void inChatATenantsTextIsNeitherAMentionNorMarkup() {
    String text =
        only(MessageFormat.SLACK, List.of(revocation("<!channel>`*@here*\n<https://x|y>", 1)))
            .at("/text")
            .asString();

    assertThat(text)
        .contains("`catalog/&lt;!channel&gt;'*@")
        .doesNotContain("<!", "@here", "\n", "<https://x");
  }

  @Test
  void inChatAStormIsOneDigestThatLeadsWithTheLargest() {
    List<Alert> storm =
        IntStream.rangeClosed(1, 100).mapToObj(n -> revocation("g-" + n, n)).toList();

    List<String> lines = only(MessageFormat.SLACK, storm).at("/text").asString().lines().toList();

    assertThat(lines).hasSize(ChatMessages.MOST_SINGLY + 2);
    assertThat(lines.get(0)).contains("100 revocations", "5050 objects");
    assertThat(lines.get(1)).contains("catalog/g-100");
  }

  @Test
  void aSummaryForAlertmanagerHoldsNoMentionOrLink() {
    JsonNode posted =
        only(MessageFormat.ALERTMANAGER, List.of(revocation("<!channel> @all [a](b)", 1)));

    assertThat(posted.at("/0/annotations/summary").asString())
        .contains("channel")
        .doesNotContain("<!", "@all", "](");
  }

  @Test
  void anAlertThatIsDeliveredLateStillFiresInAlertmanager() {
    Instant late = SampleAlerts.TIME.plus(Duration.ofDays(2));

    JsonNode posted =
        MessageFormat.ALERTMANAGER.messages(List.of(revocation("g", 1)), PAGE, late).get(0).body();

    assertThat(Instant.parse(posted.at("/0/endsAt").asString())).isAfter(late);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "not JSON", "{\"type\": \"dev.grantline.opening.v1\"}"})
  void aStrangersRecordIsNoAlert(String value) {
    assertThat(Alert.parse(value.getBytes(UTF_8))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"120 | 120", "Fri, 1 Jan 2027 00:00:30 GMT | 30", "999999 | 3600", "soon | 0"})
  void retryAfterHoldsSecondsOrADateAndIsCapped(String header, long seconds) {
    assertThat(Receiver.retryAfter(header, SampleAlerts.TIME)).hasSeconds(seconds);
  }

  private static JsonNode only(MessageFormat format, List<Alert> alerts) {
    List<Message> messages = format.messages(alerts, PAGE, SampleAlerts.TIME);
    assertThat(messages).hasSize(1);
    return messages.get(0).body();
  }
}
