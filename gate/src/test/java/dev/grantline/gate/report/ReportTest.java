package dev.grantline.gate.report;

import static dev.grantline.gate.report.FindingType.ACCESS_REVOKED;
import static dev.grantline.gate.report.FindingType.PERMISSION_ADDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.grantline.schemas.Kind;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
  private static final Report.Sides SIDES = new Report.Sides("a".repeat(40), "b".repeat(40), true);

  private static Finding revoked(String name, int references) {
    return Finding.of(ACCESS_REVOKED, "hub", new Place("grant.yaml", 3), name + " is removed:")
        .withRows(
            IntStream.range(0, references)
                .mapToObj(
                    i ->
                        new Row(
                            Kind.RELEASE.id("provider", name + i),
                            Kind.COMPONENT_VERSION.id("catalog", "v1"),
                            ""))
                .toList());
  }

  private static Report of(List<Finding> findings) {
    return new Report(
        SIDES, 1, findings, List.of(new NotCovered(null, "something unchecked")), List.of());
  }

  private static JsonNode json(Report report) {
    StringWriter out = new StringWriter();
    JsonReport.write(report, out);
    return JsonMapper.shared().readTree(out.toString());
  }

  @Test
  void anAllowedFindingStaysInTheReport() {
    Finding finding = revoked("a", 1);

    Report report = of(List.of(finding)).judged(Set.of(), Set.of(finding.id()));

    assertThat(TextReport.terminal(report))
        .startsWith("Passed: nothing blocks in 1 object, 1 allowed, 1 NOT COVERED.\n")
        .contains(SIDES.base(), SIDES.head())
        .contains("is allowed by --allow " + finding.id(), "Release provider/a0");
    assertThat(json(report).at("/findings/0/allowed").booleanValue()).isTrue();
    assertThat(json(report).at("/findings/0/blocks").booleanValue()).isFalse();
  }

  @Test
  void anIdOutlastsAMoveButNotAWiderEffect() {
    Finding finding = revoked("a", 1);

    Report wider = of(List.of(revoked("a", 2))).judged(Set.of(), Set.of(finding.id()));

    assertThat(finding.at(new Place("moved.yaml", 9)).id()).isEqualTo(finding.id());
    assertThat(wider.blocks()).isTrue();
    assertThat(wider.notes()).singleElement().asString().contains("matches no finding");
  }

  @Test
  void aTypeThatWasMadeToBlockCanBeAllowedToo() {
    Finding added = Finding.of(PERMISSION_ADDED, "", new Place("grant.yaml", 1), "opens");
    Report report = of(List.of(added));

    assertThat(report.judged(Set.of(PERMISSION_ADDED), Set.of()).blocks()).isTrue();
    assertThat(report.judged(Set.of(PERMISSION_ADDED), Set.of(added.id())).blocks()).isFalse();
  }

  @Test
  void longListsAreCappedWithTheirCounts() {
    List<Finding> findings =
        IntStream.range(0, 25).mapToObj(i -> revoked("grant" + i, 30)).toList();
    Report report = of(findings);

    assertThat(TextReport.terminal(report))
        .contains("- and 20 more, of 30", "5 more AccessRevoked, of 25");
    assertThat(json(report).path("findings"))
        .hasSize(25)
        .allMatch(finding -> finding.path("rows").size() == 30);
    JsonNode huge = json(of(List.of(revoked("a", 10_001)))).at("/findings/0");
    assertThat(huge.path("rowCount").intValue()).isEqualTo(10_001);
    assertThat(huge.path("rows").size()).isEqualTo(10_000);
    assertThat(of(Lists.reverse(findings))).isEqualTo(report);
  }

  @Test
  void aCommentFitsWhateverTheNames() {
    Report report =
        of(IntStream.range(0, 25).mapToObj(i -> revoked(i + "x".repeat(5_000), 30)).toList());

    assertThat(TextReport.markdown(report)).hasSizeLessThan(65_536).contains("left out for length");
  }

  @Test
  void aNameCannotBreakOutOfItsBlockOrDriveATerminal() {
    Report report = of(List.of(revoked("````\n# @everyone <img src=x>\u001b[2J\u202e", 1)));

    List<String> lines = TextReport.markdown(report).lines().toList();
    List<String> fenced = lines.subList(lines.indexOf("`````text"), lines.indexOf("`````"));

    assertThat(lines.stream().filter(line -> line.contains("@everyone")))
        .hasSize(2)
        .isSubsetOf(fenced);
    assertThat(TextReport.terminal(report)).doesNotContain("\u001b", "\u202e", "\n#");
  }
}
