package dev.grantline.gate.report;

import static java.util.stream.Collectors.joining;

import dev.grantline.schemas.Problem;
import java.util.stream.Stream;

/** The kinds of finding, in the order of a report. */
public enum FindingType {
  ACCESS_REVOKED("AccessRevoked", true),
  TARGETING_CHANGED("TargetingChanged", true),
  NOT_GRANTED("NotGranted", true),
  INVALID("Invalid", true),
  UNREADABLE("Unreadable", true),
  WRONG_NAMESPACE("WrongNamespace", true),
  PROFILE_WITHOUT_BINDING("ProfileWithoutBinding", true),
  PERMISSION_ADDED("PermissionAdded", false),
  ADDED("Added", false),
  REDUNDANT("Redundant", false),
  FLAT_SPELLING("FlatSpelling", false),
  NOT_FOUND("NotFound", false),
  /** Is a finding only when it is made to block. */
  NOT_COVERED("NotCovered", false),
  TEMPLATE_HELD("TemplateHeld", true),
  TEMPLATE_CHANGED("TemplateChanged", false),
  CLAIM_POLICY_OUTDATED("ClaimPolicyOutdated", true);

  private final String text;
  private final boolean blocks;

  FindingType(String text, boolean blocks) {
    this.text = text;
    this.blocks = blocks;
  }

  public static FindingType require(String typed) {
    for (FindingType type : values()) {
      if (type.text.equalsIgnoreCase(typed.strip())) {
        return type;
      }
    }
    String types = Stream.of(values()).map(String::valueOf).collect(joining(", "));
    throw new Problem("\"%s\" is not a type of finding. The types are %s.".formatted(typed, types));
  }

  boolean blocks() {
    return blocks;
  }

  @Override
  public String toString() {
    return text;
  }
}
